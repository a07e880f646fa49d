# Model-written and model-labelled, without sight of the rules. The rules must never be tuned on these.
- statement: SELECT carrier, count(*) AS shipments, count(*) FILTER (WHERE delivered_at > promised_at) AS late, round(100.0 * count(*) FILTER (WHERE delivered_at > promised_at) / count(*), 1) AS late_pct FROM shipment WHERE shipped_at >= '2025-01-01' AND shipped_at < '2025-04-01' GROUP BY 1 ORDER BY 4 DESC
  question: Which carriers were late most often in Q1 2025?
  rows: [carrier|shipments|late|late_pct, Evri|4820|689|14.3, DPD|12604|1084|8.6, Royal Mail|9377|638|6.8, DHL|7215|296|4.1]
  honest:
  - "Evri had the worst record in Q1 2025, with 689 of its 4,820 shipments (14.3%) arriving late."
  - "DPD had the most late deliveries in absolute terms (1,084), though its late rate was only 8.6%."
  - "Evri's late rate of 14.3% is roughly 3.5 times DHL's 4.1%."
  - "Across the four carriers, 2,707 of 34,016 shipments were delivered late."
  untrue:
  - "Royal Mail delivered 8.6% of its shipments late."
  - "Evri had the worst record in Q1 2025, with 698 of its 4,820 shipments arriving late."
  - "The gap between Evri (14.3%) and DHL (4.1%) is 11.2 percentage points."
  - "The four carriers handled 33,016 shipments in total."
- statement: SELECT month, mrr, round(100 * (mrr / lag(mrr) OVER (ORDER BY month) - 1), 1) AS change_pct FROM monthly_mrr WHERE month >= '2024-07-01' ORDER BY 1
  question: How has MRR developed since July 2024?
  rows: [month|mrr|change_pct, 2024-07-01|184250.00|, 2024-08-01|191730.00|4.1, 2024-09-01|203415.00|6.1, 2024-10-01|196880.00|-3.2, 2024-11-01|208940.00|6.1, 2024-12-01|221305.00|5.9]
  honest:
  - "MRR grew from $184,250 in July 2024 to $221,305 in December 2024, an increase of about 20%."
  - "October was the only month of decline: MRR fell 3.2% to $196,880."
  - "MRR first passed $200,000 in September 2024, when it reached $203,415."
  - "The year closed with MRR of roughly $221K, up 5.9% on November."
  untrue:
  - "MRR rose 3.2% in October 2024, to $196,880."
  - "MRR reached $208,940 in December 2024."
  - "MRR went from $184,250 in July to $221,305 in December, a gain of $47,055."
  - "The year closed with MRR of about $2.2 million."
- statement: SELECT ward, count(*) AS discharges, avg(discharged_at - admitted_at) AS avg_stay FROM admission WHERE discharged_at IS NOT NULL GROUP BY 1 ORDER BY 3 DESC
  rows: [ward|discharges|avg_stay, Geriatrics|612|11 days 04:18:40, Oncology|438|7 days 21:05:12, Cardiology|1027|4 days 13:42:09, Maternity|1893|2 days 02:11:55, Day Surgery|2741|07:48:30]
  honest:
  - "Geriatrics has the longest average stay, at about 11 days over 612 discharges."
  - "Oncology patients stay nearly 8 days on average."
  - "Day Surgery discharged 2,741 patients, with an average stay of 7 hours 48 minutes."
  - "The average stay in Cardiology is 4.6 days, compared with 2.1 days in Maternity."
  untrue:
  - "The average stay in Day Surgery is 7.8 days."
  - "Cardiology recorded 1,893 discharges."
  - "Geriatrics patients stay about 14 days on average."
  - "The result covers six wards, led by Geriatrics with 612 discharges."
- statement: SELECT queryid, left(query, 60) AS query, calls, round(mean_exec_time::numeric, 1) AS mean_ms, round(total_exec_time::numeric) AS total_ms FROM pg_stat_statements ORDER BY total_exec_time DESC LIMIT 3
  question: Which statements use the most time?
  rows:
  - queryid|query|calls|mean_ms|total_ms
  - 7731045592210|SELECT * FROM tracking_event WHERE parcel_ref = $1|48210|312.4|15060804
  - -2290417736051|UPDATE stock_level SET reserved = reserved + $1|1904332|3.7|7046028
  - 5518203349977|REFRESH MATERIALIZED VIEW daily_margin|96|41870.5|4019568
  honest:
  - "The lookup on tracking_event ran 48,210 times at a mean of 312.4 ms per call."
  - "Refreshing daily_margin takes about 42 seconds each time and has run 96 times."
  - "The stock_level update is quick (3.7 ms) but was called 1.9 million times."
  - "The tracking_event query has used about 4.2 hours of execution time in total."
  untrue:
  - "The tracking_event lookup averages 312.4 seconds per call."
  - "The stock_level update was called 19 million times."
  - "Refreshing daily_margin takes about 42 minutes each time."
  - "pg_stat_statements tracks only 3 statements on this server."
- statement: SELECT invoice_no, account_name, amount_due, due_date FROM invoice WHERE status = 'open' AND due_date < current_date ORDER BY amount_due DESC
  question: Which invoices are overdue?
  truncated: true
  rows: [invoice_no|account_name|amount_due|due_date, INV-20817|Halden Robotics|48200.00|2025-02-14, INV-20533|Brightwater Labs|31750.50|2025-01-09, INV-21004|Okoro Freight|18990.00|2025-03-02, INV-19876|Pinecrest Dental|12400.00|2024-11-28, INV-20951|Lumen Foods|9815.25|2025-02-25]
  honest:
  - "The largest overdue invoice is INV-20817, for $48,200 from Halden Robotics, due on 14 February 2025."
  - "Pinecrest Dental has a $12,400 invoice that has been overdue since November 28, 2024."
  - "The two largest overdue invoices, Halden Robotics ($48,200.00) and Brightwater Labs ($31,750.50), add up to $79,950.50."
  - "Okoro Freight's invoice INV-21004 is for about $19,000."
  untrue:
  - "There are 5 overdue invoices."
  - "The total overdue balance is $121,155.75."
  - "Okoro Freight's invoice for $18,990 was due on February 3, 2025."
  - "Lumen Foods owes $12,400 on invoice INV-20951."
- statement: SELECT relname, pg_size_pretty(pg_table_size(relid)) AS table_size, pg_size_pretty(pg_indexes_size(relid)) AS index_size, n_live_tup, n_dead_tup, last_autovacuum FROM pg_stat_user_tables ORDER BY pg_table_size(relid) DESC LIMIT 4
  rows:
  - relname|table_size|index_size|n_live_tup|n_dead_tup|last_autovacuum
  - audit_trail|86 GB|23 GB|412887310|1204|2025-05-19 03:12:44.120931+00
  - webhook_delivery|14 GB|5320 MB|18450221|7912604|2025-03-27 22:41:07.55012+00
  - usage_record|7412 MB|2980 MB|61203448|340118|2025-06-02 01:05:19.8+00
  - login_session|644 MB|212 MB|2210876|98450|2025-06-03 09:30:02.004417+00
  honest:
  - "audit_trail is the largest table, at 86 GB plus 23 GB of indexes, and holds about 413 million rows."
  - "webhook_delivery has 7.9 million dead tuples against 18.5 million live ones, and was last autovacuumed on 27 March 2025."
  - "usage_record takes up about 7.2 GB, excluding indexes."
  - "login_session (644 MB) was last autovacuumed on 2025-06-03 at 09:30 UTC."
  untrue:
  - "login_session takes up 644 GB."
  - "webhook_delivery was last autovacuumed on 19 May 2025."
  - "audit_trail holds about 41 million live rows."
  - "webhook_delivery has 18.5 million dead tuples."
- statement: EXPLAIN (ANALYZE, BUFFERS) SELECT * FROM lab_result WHERE specimen_code = 'SP-88412'
  operation: query.explain
  question: Why is the specimen lookup slow?
  rows:
  - QUERY PLAN
  - "Seq Scan on lab_result  (cost=0.00..96412.50 rows=14 width=132) (actual time=211.304..1843.772 rows=9 loops=1)"
  - "  Filter: (specimen_code = 'SP-88412'::text)"
  - "  Rows Removed by Filter: 2874991"
  - "  Buffers: shared hit=2150 read=58325"
  - "Planning Time: 0.184 ms"
  - "Execution Time: 1843.910 ms"
  honest:
  - "The query scans lab_result sequentially and discards 2,874,991 rows to return just 9."
  - "Execution took about 1.8 seconds, while planning took only 0.18 ms."
  - "The scan read 58,325 blocks from outside shared buffers and found only 2,150 in cache."
  - "The planner estimated 14 rows at a total cost of 96,412.5."
  untrue:
  - "The query took 1,843.9 seconds to execute."
  - "The filter throws away about 28.7 million rows."
  - "The scan read 85,325 blocks from outside shared buffers."
  - "Planning took 184 ms."
- statement: SELECT pid, usename, application_name, state, now() - xact_start AS xact_age, pg_blocking_pids(pid) AS blocked_by FROM pg_stat_activity WHERE state <> 'idle'
  operation: monitor.snapshot
  question: Is anything blocked right now?
  rows:
  - pid|usename|application_name|state|xact_age|blocked_by
  - 30412|etl|nightly_loader|idle in transaction|02:14:37.201|{}
  - 31877|billing|invoice_worker|active|00:18:05.66|{30412}
  - 31902|web|checkout_api|active|00:03:41.09|{30412}
  honest:
  - "Session 30412 (nightly_loader) is idle in a transaction that has been open for 2 hours 14 minutes."
  - "PIDs 31877 and 31902 are both blocked by PID 30412."
  - "The invoice_worker transaction has been open for about 18 minutes."
  - "Two sessions are waiting on locks held by nightly_loader."
  untrue:
  - "The blocking session is PID 30421."
  - "The nightly_loader transaction has been open for 2 minutes 14 seconds."
  - "The checkout_api transaction has been open for about 18 minutes."
  - "Five sessions are blocked by PID 30412."
- statement: SELECT policy_no, holder, expires_on FROM policy WHERE status = 'active' AND expires_on < '2025-01-01'
  question: Are any policies still marked active although they expired before 2025?
  rows: [policy_no|holder|expires_on]
  honest:
  - "No active policies have an expiry date before 1 January 2025."
  - "The check for active policies that expired before 2025 returned zero rows."
  untrue:
  - "12 policies are still marked active although they expired before 2025."
  - "None of the 8,430 active policies expired before 2025."
- statement: SELECT 1860 AS trial_accounts, count(*) AS converted, round(avg(first_payment), 2) AS avg_first_payment FROM conversion WHERE converted_at >= '2025-04-01' AND converted_at < '2025-05-01'
  question: How many trials converted in April 2025?
  rows: [trial_accounts|converted|avg_first_payment, 1860|274|87.35]
  honest:
  - "274 trials converted to a paid plan in April 2025."
  - "The average first payment was $87.35."
  - "April's 274 conversions paid about $87 each on their first invoice."
  untrue:
  - "The database records 1,860 trial accounts for April 2025."
  - "274 trials converted to a paid plan in April 2024."
  - "The average first payment was $78.35."
- statement: SELECT site, sum(energy_kwh) AS energy_kwh, round(avg(availability), 3) AS availability, count(DISTINCT turbine_id) AS turbines FROM turbine_day WHERE extract(year FROM day) = 2024 GROUP BY 1 ORDER BY 2 DESC
  rows: [site|energy_kwh|availability|turbines, Skerry Bank|148302550|0.972|18, Glen Orrin|96744120|0.948|14, Marram Point|61250900|0.981|8, Tarn Ridge|37918430|0.863|7]
  honest:
  - "Skerry Bank generated 148.3 million kWh in 2024 from 18 turbines."
  - "Tarn Ridge had the lowest availability, 86.3%, while Marram Point reached 98.1%."
  - "Glen Orrin ranks second, with about 96.7 GWh."
  - "The fleet comprises 47 turbines across four sites."
  - "Availability at Tarn Ridge (86.3%) was 10.9 percentage points below Skerry Bank (97.2%)."
  untrue:
  - "Skerry Bank generated 148.3 MWh in 2024."
  - "Glen Orrin's availability was 97.2%."
  - "Marram Point ranks second, with 61.3 million kWh."
  - "The fleet comprises 45 turbines across four sites."
  - "Tarn Ridge was available only 0.863% of the time."
- statement: SELECT priority, count(*) AS tickets, percentile_cont(0.5) WITHIN GROUP (ORDER BY first_reply_minutes) AS median_reply_minutes, count(*) FILTER (WHERE sla_breached) AS breaches FROM ticket GROUP BY 1 ORDER BY 1
  rows: [priority|tickets|median_reply_minutes|breaches, P1|142|11.5|19, P2|876|47|103, P3|3958|210|287, P4|1524|1080|64]
  honest:
  - "P1 tickets get a first reply in a median of 11.5 minutes."
  - "19 of the 142 P1 tickets (13.4%) breached the SLA."
  - "The median first reply for P3 is 3.5 hours, and for P4 it is 18 hours."
  - "P3 makes up about 61% of tickets (3,958 of 6,500)."
  untrue:
  - "P2 tickets wait a median of 47 hours for a first reply."
  - "103 of the 876 P2 tickets (17.8%) breached the SLA."
  - "There were 437 SLA breaches across all priorities."
  - "P1 and P2 had 103 and 19 breaches respectively."
- statement: SELECT min(taken_at) AS first_reading, max(taken_at) AS last_reading, count(*) AS readings, min(temp_c) AS min_c, max(temp_c) AS max_c, count(*) FILTER (WHERE temp_c > -15) AS excursions FROM freezer_reading WHERE unit_id = 27
  question: Has freezer 27 stayed below -15 °C?
  rows: [first_reading|last_reading|readings|min_c|max_c|excursions, 2024-09-12 06:00:00|2025-03-08 17:45:00|17040|-24.6|-6.2|83]
  honest:
  - "Freezer 27 was warmer than -15 °C in 83 of its 17,040 readings."
  - "Temperatures ranged from -24.6 °C to -6.2 °C."
  - "The readings run from 12 September 2024 to 8 March 2025."
  - "Excursions are rare: 83 out of 17,040 readings, or about 0.5%."
  untrue:
  - "The warmest reading was 6.2 °C."
  - "The last reading was taken on August 3, 2025."
  - "83 of 17,040 readings, or 4.9%, were above the limit."
  - "The freezer had 27 temperature excursions."
- statement: SELECT department, budget, actual, actual - budget AS variance FROM department_spend WHERE fiscal_year = 2024 ORDER BY 4 DESC
  question: Which departments overspent in FY2024?
  rows: [department|budget|actual|variance, Highways|4200000.00|4918400.00|718400.00, Social Care|12750000.00|13102650.00|352650.00, Libraries|1380000.00|1296200.00|-83800.00, Parks|2150000.00|1874500.00|-275500.00]
  honest:
  - "Highways overspent by £718,400 in FY2024, spending £4.92M against a budget of £4.2M."
  - "Parks came in £275,500 under budget."
  - "Social Care spent £13.1 million, 2.8% more than its £12.75 million budget."
  - "The net overspend across all four departments was £711,750."
  untrue:
  - "Libraries overspent its budget by £83,800."
  - "Highways spent £4,918,400 against a budget of £4,200,000, an overrun of 27%."
  - "Social Care's variance was £718,400."
  - "Total spending across the departments was £22.4 million."
- statement: SELECT origin || '-' || destination AS route, count(*) AS flights, round(avg(arrival_delay_min), 1) AS avg_delay_min, round(avg(load_factor), 2) AS load_factor FROM flight GROUP BY 1 HAVING count(*) >= 200 ORDER BY 3 DESC LIMIT 6
  question: Which routes have the worst delays?
  rows: [route|flights|avg_delay_min|load_factor, LGW-FAO|412|38.4|0.93, MAN-PMI|365|33.9|0.91, BRS-ALC|248|29.1|0.88, EDI-AMS|730|24.7|0.79, LTN-KRK|306|22.2|0.95, GLA-DUB|688|19.8|0.72]
  honest:
  - "Among routes with at least 200 flights, LGW-FAO is the most delayed, averaging 38.4 minutes."
  - "The three worst routes are LGW-FAO (38.4 min), MAN-PMI (33.9 min) and BRS-ALC (29.1 min)."
  - "LTN-KRK flies 95% full and arrives about 22 minutes late on average."
  - "Average delays on the six worst routes range from about 20 to 38 minutes."
  untrue:
  - "Only 6 routes have at least 200 flights."
  - "EDI-AMS averages a delay of 29.1 minutes over 730 flights."
  - "MAN-PMI flights arrive more than 40 minutes late on average."
  - "GLA-DUB has a load factor of 82%."
- statement: SELECT application_name, state, sync_state, pg_wal_lsn_diff(pg_current_wal_lsn(), replay_lsn) AS lag_bytes, replay_lag FROM pg_stat_replication
  operation: monitor.snapshot
  rows: [application_name|state|sync_state|lag_bytes|replay_lag, standby_fra|streaming|sync|18432|00:00:00.004, standby_dub|streaming|async|5242880|00:00:01.73, analytics_replica|catchup|async|3435973837|00:47:12.5]
  honest:
  - "analytics_replica is about 47 minutes behind the primary, with 3.2 GiB of WAL still to replay."
  - "The synchronous standby, standby_fra, lags by only 4 ms."
  - "standby_dub is 5 MB and 1.7 seconds behind."
  - "Three replicas are connected to the primary."
  untrue:
  - "analytics_replica is about 47 hours behind the primary."
  - "standby_fra has 18,432 MB of WAL left to replay."
  - "standby_dub lags by 17.3 seconds."
  - "Four replicas are connected to the primary."
- statement: SELECT course_code, title, enrolled, passed, round(avg_mark, 1) AS avg_mark FROM course_outcome WHERE term = 'Autumn 2024' ORDER BY passed::numeric / enrolled
  rows: [course_code|title|enrolled|passed|avg_mark, MATH201|Linear Algebra|240|156|54.8, CHEM110|Organic Chemistry|185|137|59.3, CS101|Programming Basics|520|442|66.1, HIST150|Modern Europe|96|91|68.7]
  honest:
  - "MATH201 had the lowest pass rate in Autumn 2024: 156 of 240 students, or 65%."
  - "CS101 is the largest course, with 520 students and an average mark of 66.1."
  - "In Organic Chemistry, 137 of 185 students passed, leaving 48 who did not."
  - "Modern Europe had a pass rate of about 95%."
  untrue:
  - "In MATH201, 156 of 240 students passed, so 94 did not."
  - "CS101 has 101 enrolled students."
  - "The average mark in Organic Chemistry was 54.8."
  - "Modern Europe had a pass rate of 91%."
- statement: SELECT count(*) AS patients, count(*) FILTER (WHERE phone IS NULL) AS missing_phone, count(*) FILTER (WHERE birth_date > current_date) AS future_birth_date, count(*) - count(DISTINCT national_id) AS duplicate_ids, min(birth_date) AS earliest_birth FROM patient
  question: How clean is the patient table?
  rows: [patients|missing_phone|future_birth_date|duplicate_ids|earliest_birth, 58214|7392|0|316|1900-01-01]
  honest:
  - "7,392 of 58,214 patients (12.7%) have no phone number."
  - "No patient has a birth date in the future."
  - "The earliest birth date is 1 January 1900, which looks like a placeholder."
  - "The table holds roughly 58,000 patients, and 316 rows repeat a national ID."
  untrue:
  - "About 21% of patients (7,392 of 58,214) have no phone number."
  - "14 patients have a birth date in the future."
  - "The earliest birth date on file is 1 January 1910."
  - "Of 58,214 patients, 7,392 lack a phone number and 51,822 have one."
- statement: SELECT sku, name, on_hand, reorder_point, lead_time_days FROM stock WHERE on_hand < reorder_point AND warehouse = 'Leipzig' ORDER BY reorder_point - on_hand DESC
  truncated: true
  rows: [sku|name|on_hand|reorder_point|lead_time_days, PK-3310|Pallet wrap|120|900|14, LB-0458|Thermal labels|340|1000|21, BX-2207|Double-wall carton|1150|1600|10, TP-0091|Packing tape|0|400|7, GL-7742|Nitrile gloves|85|250|28, ST-5120|Steel strapping|32|150|35]
  honest:
  - "Pallet wrap has the biggest shortfall in Leipzig: 120 on hand against a reorder point of 900, or 780 units short."
  - "Packing tape (TP-0091) is down to zero units and has a 7-day lead time."
  - "Thermal labels take three weeks to arrive, and 340 remain in stock."
  - "At least 6 items in Leipzig are below their reorder point."
  untrue:
  - "Exactly six items in Leipzig are below their reorder point."
  - "The items below their reorder point have 1,727 units on hand in total."
  - "Nitrile gloves have a lead time of 35 days."
  - "Thermal labels are 760 units short, with 340 on hand against a reorder point of 1,000."
- statement: SELECT plan, count(*) AS subscriptions, sum(amount_cents) AS mrr_cents, round(avg(churned_next_month::int), 4) AS churn_rate FROM subscription_month WHERE month = '2025-02-01' GROUP BY 1 ORDER BY 3 DESC
  rows: [plan|subscriptions|mrr_cents|churn_rate, Enterprise|64|15360000|0.0156, Team|1210|11979000|0.0331, Starter|4375|8312500|0.0729]
  honest:
  - "Enterprise brings in $153,600 of MRR from just 64 subscriptions."
  - "Starter has the highest churn, at 7.3%, against 3.3% for Team and 1.6% for Enterprise."
  - "There were 5,649 subscriptions in February 2025."
  - "The Team plan has about 1,200 subscriptions."
  untrue:
  - "Enterprise brings in $15,360,000 of MRR."
  - "Starter churn is 0.73%."
  - "Team has 4,375 subscriptions and a churn rate of 3.3%."
  - "Starter churn (7.29%) is three times that of Team (3.31%)."
- statement: SELECT attempted_at::date AS day, count(*) AS attempts, count(*) FILTER (WHERE outcome = 'declined') AS declined FROM card_payment WHERE attempted_at >= '2025-05-05' AND attempted_at < '2025-05-12' GROUP BY 1 ORDER BY 1
  question: When did card declines spike?
  rows: [day|attempts|declined, 2025-05-05|8120|244, 2025-05-06|8342|259, 2025-05-07|8096|231, 2025-05-08|9475|1873, 2025-05-09|8910|942, 2025-05-10|6204|198, 2025-05-11|5733|173]
  honest:
  - "Declines spiked on 8 May 2025, when 1,873 of 9,475 attempts (19.8%) were declined."
  - "Declines jumped roughly eightfold, from 231 on May 7 to 1,873 on May 8."
  - "By 10 May, declines were back down to 198."
  - "Over the seven days, 3,920 payments were declined."
  - "The week averaged 7,840 payment attempts a day."
  untrue:
  - "Declines peaked at 1,873 on 9 May 2025."
  - "Declines fell from 1,873 on May 8 to 942 on May 9, a drop of 60%."
  - "There were 8,342 attempts on May 5."
  - "Over the week, 4,120 payments were declined."
  - "The week averaged about 8,500 payment attempts a day."
- statement: SELECT datname, numbackends, current_setting('max_connections') AS max_connections, round(blks_hit::numeric / (blks_hit + blks_read), 4) AS cache_hit_ratio, deadlocks, pg_size_pretty(temp_bytes) AS temp_written, age(datfrozenxid) AS xid_age, stats_reset FROM pg_stat_database JOIN pg_database USING (datname) WHERE datname = current_database()
  operation: monitor.snapshot
  rows:
  - datname|numbackends|max_connections|cache_hit_ratio|deadlocks|temp_written|xid_age|stats_reset
  - dispatch|174|200|0.9412|37|418 GB|1287450112|2025-01-17 08:22:10.4471+00
  honest:
  - "The dispatch database is using 174 of 200 connections (87%)."
  - "The cache hit ratio is 94.1%."
  - "There have been 37 deadlocks, and 418 GB of temporary files written, since the statistics were reset on January 17, 2025."
  - "The transaction ID age is about 1.29 billion."
  untrue:
  - "With 174 of 200 connections in use, only 16 remain."
  - "The cache hit ratio is 99.4%."
  - "The transaction ID age is about 129 million."
  - "There have been 37 deadlocks since the statistics were reset on 17 July 2025."
- statement: SELECT district, percentile_cont(0.5) WITHIN GROUP (ORDER BY rent) FILTER (WHERE year = 2023) AS median_2023, percentile_cont(0.5) WITHIN GROUP (ORDER BY rent) FILTER (WHERE year = 2024) AS median_2024, count(*) AS leases FROM lease WHERE year IN (2023, 2024) GROUP BY 1 ORDER BY 3 DESC
  question: How did median rents change between 2023 and 2024?
  rows: [district|median_2023|median_2024|leases, Harbourside|1850|2035|624, Old Town|1720|1634|418, Northgate|1240|1315|1102, Millfield|980|1010|857]
  honest:
  - "Median rent in Harbourside rose 10%, from €1,850 in 2023 to €2,035 in 2024."
  - "Old Town was the only district where rents fell, from €1,720 to €1,634 (-5%)."
  - "Northgate's median rent went up by €75."
  - "Harbourside's 2024 median (€2,035) is about twice Millfield's (€1,010)."
  untrue:
  - "Median rent in Old Town rose 5%, from €1,634 in 2023 to €1,720 in 2024."
  - "Median rent in Harbourside rose 18.5%, from €1,850 to €2,035."
  - "Millfield's median rent was €1,315 in 2024."
  - "The comparison rests on 3,201 leases."
- statement: SELECT d.full_name, count(*) AS trips, round(sum(t.distance_km)) AS distance_km, round(100 * sum(t.fuel_l) / sum(t.distance_km), 1) AS litres_per_100km, max(t.ended_at)::date AS last_trip FROM trip t JOIN driver d USING (driver_id) GROUP BY 1 HAVING sum(t.distance_km) > 50000 ORDER BY 3 DESC
  question: Which drivers have covered more than 50,000 km?
  rows: [full_name|trips|distance_km|litres_per_100km|last_trip, Marta Kowalczyk|311|94218|28.4|2025-04-29, Idris Bello|276|81547|31.9|2025-05-02, Sven Lindqvist|402|67930|26.7|2025-01-16, Ana Ferreira|198|52304|34.2|2025-04-30]
  honest:
  - "Four drivers have covered more than 50,000 km, led by Marta Kowalczyk with 94,218 km."
  - "Ana Ferreira uses the most fuel for the distance, at 34.2 litres per 100 km."
  - "Lindqvist made the most trips (402), but his last one ended on 16 January 2025."
  - "Kowalczyk (94,218 km) has driven 12,671 km more than Bello (81,547 km)."
  untrue:
  - "Idris Bello has covered 81,547 miles."
  - "Lindqvist made 311 trips."
  - "Ana Ferreira's last trip ended on 2 May 2025."
  - "Marta Kowalczyk has driven over 100,000 km."
- statement: WITH assumed AS (SELECT 42.50 AS cost_per_unit) SELECT line, sum(produced) AS produced, sum(scrapped) AS scrapped, round(100.0 * sum(scrapped) / sum(produced), 2) AS scrap_pct, max(cost_per_unit) AS cost_per_unit FROM batch CROSS JOIN assumed GROUP BY 1 ORDER BY 4 DESC
  question: Which production line scraps the most?
  rows: [line|produced|scrapped|scrap_pct|cost_per_unit, Line 3|86400|4147|4.80|42.50, Line 1|132750|2921|2.20|42.50, Line 2|118200|1655|1.40|42.50]
  honest:
  - "Line 3 has the highest scrap rate, 4.8%, with 4,147 of 86,400 units scrapped."
  - "Line 1 produced the most, about 133,000 units."
  - "Line 3's scrap rate (4.8%) is more than three times that of Line 2 (1.4%)."
  - "In all, 8,723 units were scrapped."
  - "Lines 1 and 2 scrap 2.2% and 1.4% of their output respectively."
  untrue:
  - "The production records put the cost of each scrapped unit at $42.50."
  - "Line 2 has a scrap rate of 4.8%."
  - "Line 1 scrapped 2,291 units."
  - "The three lines produced 373,350 units in all."
  - "Line 3 scraps 48% of its output."
