# Model-written and model-labelled, without sight of the rules. The rules must never be tuned on these.
- statement: SELECT vineyard, vintage, sum(litres) AS litres, round(avg(abv),1) AS abv_pct FROM wine_batch GROUP BY 1,2 ORDER BY 1,2
  rows:
  - vineyard|vintage|litres|abv_pct
  - Clos Martin|2021|41200|12.8
  - Clos Martin|2022|56650|13.9
  - Stony Ridge|2021|27800|13.1
  - Stony Ridge|2022|22240|14.4
  honest:
  - Clos Martin's output rose 37.5%, from 41,200 litres in 2021 to 56,650 in 2022.
  - Stony Ridge's 2022 vintage is the strongest, at 14.4% ABV.
  - Stony Ridge made a fifth less wine in 2022 (22,240 L) than in 2021 (27,800 L).
  - The largest single vintage was Clos Martin 2022, at nearly 57,000 litres.
  untrue:
  - Stony Ridge produced 27,800 litres in 2022.
  - Clos Martin's 2021 vintage averaged 13.9% ABV.
  - Clos Martin's output rose 27.3%, from 41,200 litres in 2021 to 56,650 in 2022.
  - Stony Ridge produced 22,240 hectolitres in 2022.
- statement: SELECT borough, count(*) AS callouts, avg(arrived_at-called_at) AS avg_response, max(arrived_at-called_at) AS worst FROM fire_callout GROUP BY 1 ORDER BY 3
  rows:
  - borough|callouts|avg_response|worst
  - Old Town|1904|00:05:12.44|00:19:40
  - Riverside|1377|00:06:48.9|00:27:03
  - Hillcrest|826|00:09:31.27|00:44:15
  - Marshlands|309|00:13:56.02|01:12:30
  honest:
  - Crews reach Old Town fastest, in 5 minutes 12 seconds on average.
  - Marshlands waits about 14 minutes on average, and its worst response took over an hour.
  - Hillcrest averaged roughly 9.5 minutes across 826 call-outs.
  - Old Town had 1,904 call-outs, more than six times the 309 in Marshlands.
  untrue:
  - The average response in Riverside is 27 minutes.
  - Crews reach Old Town in 5 hours 12 minutes on average.
  - Hillcrest had 1,377 call-outs.
  - The worst response in Marshlands took 1 hour 42 minutes.
- statement: SELECT film, sum(tickets) AS tickets, sum(gross) AS gross, round(100.0*sum(tickets)/sum(seats),1) AS occupancy_pct FROM screening GROUP BY 1 ORDER BY 3 DESC LIMIT 4
  rows:
  - film|tickets|gross|occupancy_pct
  - Orbit 9|84310|1053875.00|71.4
  - The Long Winter|62045|713517.50|58.9
  - Paper Tigers 2|59880|568860.00|64.2
  - Salt|21406|246169.00|33.7
  honest:
  - Orbit 9 grossed $1.05 million from 84,310 tickets.
  - The Long Winter ranks second by gross, at about $714,000.
  - Paper Tigers 2 filled 64.2% of its seats, 5.3 points more than The Long Winter's 58.9%.
  - Salt played to houses that were about one-third full (33.7%).
  untrue:
  - The cinema chain showed 4 films in all.
  - Paper Tigers 2 sold 62,045 tickets.
  - Orbit 9 grossed $10.5 million.
  - Salt ranks third by gross, with $246,169.
- statement: SELECT application_name, state, sync_state, pg_wal_lsn_diff(sent_lsn,replay_lsn) AS lag_bytes, replay_lag FROM pg_stat_replication
  operation: monitor.snapshot
  rows:
  - application_name|state|sync_state|lag_bytes|replay_lag
  - standby_a|streaming|sync|8192|00:00:00.004211
  - standby_b|streaming|async|734003200|00:03:27.51
  - dr_site|catchup|async|12884901888|02:10:44.8
  honest:
  - Three replicas are connected, and one of them is still catching up.
  - dr_site is 12 GiB behind, with a replay lag of more than 2 hours.
  - standby_b lags by about 3.5 minutes (734 MB of WAL).
  - standby_a is effectively current, with about 4 ms of replay lag.
  untrue:
  - standby_b is 734 GB behind.
  - standby_a has a replay lag of 4 seconds.
  - Four replicas are connected.
  - dr_site lags by 3 minutes 27 seconds.
- statement: SELECT grade, count(*) AS loans, sum(principal) AS principal, round(avg(defaulted::int),4) AS default_rate, round(avg(apr),2) AS avg_apr FROM consumer_loan GROUP BY 1 ORDER BY 1
  rows:
  - grade|loans|principal|default_rate|avg_apr
  - A|12840|192600000|0.0087|5.92
  - B|9315|121095000|0.0264|9.45
  - C|4702|51722000|0.0713|14.80
  - D|1188|9504000|0.1692|22.35
  honest:
  - Default rates climb from 0.87% for grade A to 16.9% for grade D.
  - Grade A accounts for $192.6 million of principal across 12,840 loans.
  - Grade D borrowers pay an average APR of 22.35%, 16.43 points above grade A's 5.92%.
  - The 1,188 grade D loans total $9,504,000, or $8,000 per loan.
  untrue:
  - Grade A loans default at a rate of 8.7%.
  - Grade C has a default rate of 14.8%.
  - Grade B principal totals $121 billion.
  - There are 4,702 grade B loans.
- statement: SELECT count(*) AS orphaned FROM baggage_tag t LEFT JOIN passenger p USING (passenger_id) WHERE p.passenger_id IS NULL AND t.printed_on >= '2025-06-01'
  question: Are there baggage tags without a passenger since 1 June 2025?
  rows:
  - orphaned
  - '0'
  honest:
  - No baggage tags printed since 1 June 2025 lack a passenger.
  - The check found 0 orphaned tags.
  - Zero tags from June 2025 onward point to a missing passenger.
  - None of the tags printed on or after 2025-06-01 is orphaned.
  untrue:
  - There is 1 orphaned baggage tag.
  - 42 tags printed since 1 June 2025 have no passenger.
  - No orphans were found among the 18,500 tags that were checked.
  - No tags printed since 1 January 2025 are orphaned.
- statement: SELECT lot_no, artist, estimate_high, hammer_price, sold_on FROM auction_lot WHERE hammer_price > estimate_high ORDER BY hammer_price DESC
  truncated: true
  rows:
  - lot_no|artist|estimate_high|hammer_price|sold_on
  - 114|Marguerite Vane|800000|2400000|2024-11-19
  - 37|Ito Haruki|650000|910000|2024-05-14
  - 208|Elsa Brandt|400000|475000|2025-03-06
  - 62|P. J. Okafor|120000|330000|2024-10-08
  honest:
  - Lot 114, by Marguerite Vane, sold for £2.4 million, three times its high estimate of £800,000.
  - Ito Haruki's work fetched £910,000 on 14 May 2024.
  - Elsa Brandt's lot beat its £400,000 estimate by £75,000, selling at £475,000.
  - Lot 62 made £330k in October 2024.
  untrue:
  - Four lots sold above their high estimate in total.
  - All the lots that beat their estimates raised £4,115,000 together.
  - Ito Haruki's work sold for £650,000.
  - Lot 208 was sold on 3 June 2025.
- statement: SELECT tariff, round(avg(data_gb),1) AS avg_data_gb, round(avg(voice_min)) AS avg_voice_min, sum(ported_in)-sum(ported_out) AS net_ports FROM mobile_line GROUP BY 1
  rows:
  - tariff|avg_data_gb|avg_voice_min|net_ports
  - Basic 5|3.2|184|-2140
  - Plus 20|13.7|262|865
  - Unlimited|48.5|341|4378
  - Prepaid|1.1|57|-6012
  honest:
  - Unlimited customers use 48.5 GB of data on average.
  - Prepaid lost a net 6,012 lines to porting, while Unlimited gained 4,378.
  - Plus 20 lines average 13.7 GB and 262 voice minutes.
  - Basic 5 and Prepaid lost 2,140 and 6,012 lines, a combined net loss of 8,152.
  untrue:
  - Basic 5 gained a net 2,140 lines through porting.
  - Plus 20 customers use 20 GB on average.
  - Unlimited customers talk for 341 hours on average.
  - Prepaid lines average 184 voice minutes.
- statement: EXPLAIN SELECT * FROM specimen s JOIN assay_run r USING (specimen_id) WHERE s.lab_id = 12 ORDER BY r.run_at LIMIT 50
  operation: query.explain
  rows:
  - QUERY PLAN
  - Limit  (cost=9421.77..9421.90 rows=50 width=212)
  - '  ->  Sort  (cost=9421.77..9437.12 rows=6140 width=212)'
  - '        Sort Key: r.run_at'
  - '        ->  Nested Loop  (cost=0.85..9217.80 rows=6140 width=212)'
  - '              ->  Index Scan using specimen_lab_idx on specimen s  (cost=0.42..1288.15 rows=920 width=128)'
  - '                    Index Cond: (lab_id = 12)'
  - '              ->  Index Scan using assay_run_specimen_idx on assay_run r  (cost=0.43..8.55 rows=7 width=92)'
  honest:
  - The plan's total estimated cost is about 9,422.
  - The index scan on specimen is expected to return 920 rows for lab 12.
  - An estimated 6,140 joined rows are sorted before the limit of 50 applies.
  - Each probe of assay_run is expected to find 7 rows, at a cost of 8.55.
  untrue:
  - The index scan on specimen is expected to return 6,140 rows.
  - The query will take about 9.4 seconds.
  - The nested loop has an estimated cost of 9,712.80.
  - An index on run_at would cut the cost to 120.
- statement: SELECT candidate, votes, round(100.0*votes/sum(votes) OVER (),2) AS share FROM union_ballot ORDER BY votes DESC
  rows:
  - candidate|votes|share
  - Amara Nwosu|10432|41.73
  - Lars Eklund|9871|39.48
  - Priya Shah|4209|16.84
  - (spoiled)|488|1.95
  honest:
  - Amara Nwosu won with 10,432 votes (41.7%).
  - Nwosu's 10,432 votes beat Eklund's 9,871 by a margin of 561.
  - Priya Shah came third on just under 17% of the vote.
  - About 2% of ballots (488) were spoiled.
  untrue:
  - Lars Eklund received 41.73% of the vote.
  - Nwosu's 10,432 votes beat Eklund's 9,871 by a margin of 661.
  - Priya Shah received 4,902 votes.
  - Turnout was 68%, with 488 ballots spoiled.
- statement: SELECT date_trunc('week', entered_at)::date AS week, count(*) AS entries, sum(fee) AS fees FROM car_park_session GROUP BY 1 ORDER BY 1
  rows:
  - week|entries|fees
  - 2024-12-02|5120|23040.00
  - 2024-12-09|5684|26146.40
  - 2024-12-16|7105|35525.00
  - 2024-12-23|3410|14322.00
  - 2024-12-30|2986|11944.00
  - 2025-01-06|4733|20825.20
  honest:
  - The week of 16 December was the busiest, with 7,105 entries and $35,525 in fees.
  - Entries fell 52% from 7,105 to 3,410 in the week starting December 23.
  - The quietest week began on 30 December 2024, with fewer than 3,000 entries.
  - Fees recovered to about $20,800 in the week of 6 January 2025.
  untrue:
  - The week of 9 December was the busiest, with 7,105 entries.
  - Entries fell 42% from 7,105 to 3,410 in the week starting December 23.
  - Fees came to $20,825.20 in the week of 6 January 2024.
  - The week of 2 December brought in $5,120 in fees.
- statement: WITH t(target_tonnes) AS (VALUES (9500)) SELECT material, sum(tonnes) AS collected_tonnes, sum(rejected_tonnes) AS rejected_tonnes, target_tonnes FROM recycling_load, t GROUP BY 1,4
  rows:
  - material|collected_tonnes|rejected_tonnes|target_tonnes
  - paper|8240.5|412.0|9500
  - glass|6118.0|91.8|9500
  - plastic|3570.2|821.1|9500
  honest:
  - Paper is the largest stream, at 8,240.5 tonnes collected.
  - 23% of plastic was rejected (821.1 of 3,570.2 tonnes).
  - Only about 92 tonnes of glass were rejected.
  - After rejecting 412 of 8,240.5 tonnes, 7,828.5 tonnes of paper remained.
  untrue:
  - The database records a target of 9,500 tonnes for paper.
  - 9,500 tonnes of glass were collected.
  - 821.1 tonnes of paper were rejected.
  - 3,570.2 kg of plastic was collected.
- statement: SELECT percentile_cont(0.25) WITHIN GROUP (ORDER BY monthly_rent) AS p25, percentile_cont(0.5) WITHIN GROUP (ORDER BY monthly_rent) AS median, percentile_cont(0.75) WITHIN GROUP (ORDER BY monthly_rent) AS p75, percentile_cont(0.95) WITHIN GROUP (ORDER BY monthly_rent) AS p95, count(*) AS units FROM storage_unit
  rows:
  - p25|median|p75|p95|units
  - 68|104.5|162|289.75|2316
  honest:
  - The median storage unit rents for $104.50 a month.
  - The interquartile range runs from $68 to $162, a spread of $94.
  - The 95th percentile of rent is about $290.
  - The figures cover 2,316 units.
  untrue:
  - The median storage unit rents for $162 a month.
  - The interquartile range runs from $68 to $162, a spread of $104.
  - The 95th percentile of rent is $298.75.
  - The mean rent across 2,316 units is $127.40.
- statement: SELECT model, version, precision, recall, trained_at FROM model_registry WHERE task = 'spam' ORDER BY trained_at
  rows:
  - model|version|precision|recall|trained_at
  - logreg|1.4|0.912|0.774|2024-02-15 10:02:11
  - xgboost|2.0|0.948|0.851|2024-09-03 21:47:55
  - distilbert|3.1|0.936|0.927|2025-04-22 06:30:08
  honest:
  - distilbert has the best recall, 92.7%, with a precision of 93.6%.
  - xgboost v2.0, trained on 3 September 2024, has the highest precision (0.948).
  - Recall improved by 0.153, from 0.774 for logreg to 0.927 for distilbert.
  - All three spam models have a precision above 0.9.
  untrue:
  - xgboost has a recall of 94.8%.
  - logreg was trained on 15 February 2025.
  - distilbert reaches an F1 score of 0.96.
  - logreg's precision is 0.921.
- statement: SELECT keeper, hives, honey_kg, colonies_lost FROM apiary_season WHERE season = 2024 ORDER BY honey_kg DESC
  rows:
  - keeper|hives|honey_kg|colonies_lost
  - Hannah Berg|46|1288.0|3
  - Luis Ortega|52|1144.0|11
  - Mei Tan|18|567.0|0
  - Sam Doyle|7|129.5|2
  honest:
  - 'Hannah Berg harvested the most honey in 2024: 1,288 kg from 46 hives, or 28 kg per hive.'
  - Luis Ortega lost eleven colonies, the most of the four keepers.
  - Mei Tan lost no colonies and harvested 567 kg.
  - Berg and Ortega harvested 2,432 kg between them (1,288 kg and 1,144 kg).
  untrue:
  - Hannah Berg keeps 52 hives.
  - Sam Doyle lost seven colonies.
  - Mei Tan harvested 567 kg from 18 hives, or 35 kg per hive.
  - Luis Ortega harvested 1,144 lb of honey.
- statement: SELECT queryid, calls, total_exec_time, mean_exec_time, rows FROM pg_stat_statements ORDER BY total_exec_time DESC LIMIT 3
  operation: monitor.snapshot
  rows:
  - queryid|calls|total_exec_time|mean_exec_time|rows
  - 7712094418|1440|10886400.0|7560.0|1440
  - 3390157726|9200450|5520270.0|0.6|9200450
  - 5108842093|26800|2278000.0|85.0|13400000
  honest:
  - Query 7712094418 averages 7.56 seconds over 1,440 calls.
  - The costliest statement has used about 3 hours of execution time in total.
  - Query 3390157726 was called 9.2 million times, at just 0.6 ms each.
  - Query 5108842093 returned 13.4 million rows in 26,800 calls, 500 rows per call.
  untrue:
  - Query 7712094418 averages 7,560 seconds per call.
  - Query 5108842093 was called 13.4 million times.
  - Query 3390157726 averages 85 ms per call.
  - The costliest statement has used about 30 hours of execution time in total.
- statement: SELECT store, sales_ly, sales_ty, round(sales_ty/sales_ly-1,3) AS growth FROM garden_centre_sales ORDER BY growth DESC
  rows:
  - store|sales_ly|sales_ty|growth
  - Fernhill|640000.00|755200.00|0.180
  - Oakmoor|1210000.00|1252350.00|0.035
  - Brookside|880000.00|858000.00|-0.025
  - Westgate|505000.00|398950.00|-0.210
  honest:
  - Fernhill grew fastest, up 18% to $755,200.
  - Westgate's sales shrank by 21%, from $505,000 to $398,950.
  - Oakmoor is the only store above $1 million, at $1.25M this year.
  - 'Two stores declined: Brookside (-2.5%) and Westgate (-21.0%).'
  untrue:
  - Brookside's sales grew 2.5%.
  - Oakmoor's sales rose 35%.
  - Fernhill sold $640,000 this year.
  - Westgate's sales dropped by $116,050, from $505,000 to $398,950.
- statement: SELECT satellite, launched_on, last_contact, altitude_km, battery_pct FROM satellite_status ORDER BY last_contact
  rows:
  - satellite|launched_on|last_contact|altitude_km|battery_pct
  - Kestrel-2|2018-12-03|2025-07-09 04:18:00+00|487.3|12
  - Kestrel-5|2021-06-30|2025-07-14 13:52:00+00|531.9|78
  - Heron-1|2023-11-11|2025-07-14 14:06:00+00|604.2|94
  honest:
  - Kestrel-2 was last heard from on 9 July 2025 at 04:18 UTC, with its battery at 12%.
  - Heron-1, launched in November 2023, orbits at about 604 km.
  - Kestrel-5 (531.9 km) flies 44.6 km higher than Kestrel-2 (487.3 km).
  - The oldest of the three satellites was launched on December 3rd, 2018.
  untrue:
  - Kestrel-5 has its battery at 12%.
  - Kestrel-2 was last heard from on 14 July 2025.
  - Heron-1 orbits at 604.2 miles.
  - Kestrel-5 was launched in June 2020.
- statement: SELECT language, total_strings, translated, total_strings-translated AS missing FROM localisation_progress ORDER BY missing
  rows:
  - language|total_strings|translated|missing
  - de|4200|4200|0
  - fr|4200|4116|84
  - ja|4200|3570|630
  - pt-BR|4200|2898|1302
  - ar|4200|1050|3150
  honest:
  - German is complete, with all 4,200 strings translated.
  - Japanese is 85% translated (3,570 of 4,200), with 630 strings missing.
  - Arabic is furthest behind, with 3,150 strings still missing.
  - French lacks only 84 strings, compared with about 1,300 for Brazilian Portuguese.
  untrue:
  - French is missing 630 strings.
  - Arabic has 3,150 strings translated.
  - pt-BR is 79% translated (2,898 of 4,200).
  - The product is being translated into 8 languages.
- statement: SELECT clinic, count(*) AS booked, count(*) FILTER (WHERE no_show) AS no_shows FROM dental_appointment WHERE booked_days_ahead > 14 GROUP BY 1 HAVING count(*) >= 500 ORDER BY 3 DESC
  question: Which clinics have the most no-shows for appointments booked more than 14 days ahead?
  rows:
  - clinic|booked|no_shows
  - High Street|2250|405
  - Parkview|3080|308
  - Station Road|720|54
  honest:
  - For appointments booked more than 14 days ahead, High Street had 405 no-shows out of 2,250 (18%).
  - Three clinics had at least 500 such bookings.
  - One in ten Parkview appointments was missed (308 of 3,080).
  - High Street's 405 no-shows are 7.5 times Station Road's 54.
  untrue:
  - Station Road had 500 bookings.
  - Parkview had 405 no-shows.
  - 14 clinics are affected by no-shows.
  - Station Road's no-show rate is 5.4% (54 of 720).
- statement: SELECT outcome, count(*) AS inspections, min(score) AS min_score, max(score) AS max_score FROM lift_inspection GROUP BY 1 UNION ALL SELECT 'all', count(*), min(score), max(score) FROM lift_inspection
  rows:
  - outcome|inspections|min_score|max_score
  - pass|5412|80|100
  - conditional|946|60|79
  - fail|242|17|59
  - all|6600|17|100
  honest:
  - 5,412 of 6,600 inspections passed outright, or 82%.
  - Failed inspections scored between 17 and 59.
  - '1,188 inspections were not a clean pass: 946 conditional and 242 failed.'
  - Fewer than 250 inspections ended in failure.
  untrue:
  - 946 inspections failed.
  - There were 13,200 inspections altogether.
  - Conditional results scored between 60 and 89.
  - 242 of 6,600 inspections failed, or 0.37%.
- statement: SELECT bucket_name, objects, total_bytes, monthly_cost_usd FROM object_storage_usage ORDER BY total_bytes DESC
  rows:
  - bucket_name|objects|total_bytes|monthly_cost_usd
  - raw-video|182044|48200000000000|1108.60
  - backups|3651|9750000000000|121.88
  - thumbnails|27400918|612000000000|14.08
  - configs|894|35600000|0.01
  honest:
  - raw-video holds 48.2 TB and costs about $1,109 a month.
  - thumbnails has the most objects, 27.4 million, but takes only 612 GB.
  - At $121.88 a month, backups cost about a ninth of raw-video's $1,108.60.
  - 'configs is negligible: 894 objects and 35.6 MB.'
  untrue:
  - backups holds 9.75 GB.
  - thumbnails costs $121.88 a month.
  - raw-video contains 1.8 million objects.
  - raw-video ($1,108.60) and backups ($121.88) cost $1,320.48 a month together.
- statement: SELECT ip, username, count(*) AS failures, max(attempted_at) AS last_attempt FROM door_login WHERE NOT success GROUP BY 1,2 ORDER BY 3 DESC
  truncated: true
  rows:
  - ip|username|failures|last_attempt
  - 203.0.113.45|admin|1842|2025-08-17 02:41:09
  - 198.51.100.7|reception|611|2025-08-15 19:03:52
  - 192.0.2.188|jsmith|97|2025-08-11 08:29:30
  - 192.0.2.14|cleaner2|23|2025-07-30 05:55:14
  honest:
  - 203.0.113.45 failed to log in as admin 1,842 times.
  - The last failed attempt from 198.51.100.7 was on 15 August 2025 at 19:03.
  - The top source (1,842 failures) has about three times as many as the second (611).
  - cleaner2 had 23 failures from 192.0.2.14, most recently on July 30.
  untrue:
  - There were 2,573 failed logins in total.
  - Failed logins came from only 4 IP addresses.
  - 192.0.2.188 accounts for 611 failures.
  - The last failed attempt from 203.0.113.45 was on 7 August 2025.
- statement: SELECT (SELECT count(*) FROM ski_pass) AS passes, (SELECT count(*) FROM lift_scan) AS scans, (SELECT sum(price) FROM ski_pass) AS revenue_chf, 120 * 25 AS daily_capacity
  rows:
  - passes|scans|revenue_chf|daily_capacity
  - 36400|1019200|8918000.00|3000
  honest:
  - The resort sold 36,400 passes for CHF 8.9 million.
  - The lifts recorded just over 1 million scans.
  - With 1,019,200 scans on 36,400 passes, each pass was used 28 times on average.
  - Revenue of CHF 8,918,000 from 36,400 passes works out at CHF 245 per pass.
  untrue:
  - According to the data, the resort's daily capacity is 3,000 skiers.
  - The resort sold 34,600 passes.
  - Pass revenue exceeded CHF 9 million.
  - With 1,019,200 scans on 36,400 passes, each pass was used 38 times on average.
- statement: SELECT reservoir, capacity_ml, stored_ml, level_change_m, measured_on FROM reservoir_latest ORDER BY stored_ml::numeric/capacity_ml
  rows:
  - reservoir|capacity_ml|stored_ml|level_change_m|measured_on
  - Dry Creek|52000|16120|-3.45|2025-10-02
  - Lake Ansel|310000|198400|-1.20|2025-10-03
  - Upper Moss|87500|80500|0.65|2025-09-29
  honest:
  - Dry Creek is only 31% full, holding 16,120 of 52,000 megalitres.
  - Lake Ansel's level dropped 1.2 m, while Upper Moss rose by 0.65 m.
  - The readings were taken between 29 September and 3 October 2025.
  - Lake Ansel stores 198,400 ML, 111,600 ML short of its 310,000 ML capacity.
  untrue:
  - Dry Creek's level rose by 3.45 m.
  - Upper Moss currently holds 87,500 megalitres.
  - Lake Ansel is 74% full, holding 198,400 of 310,000 megalitres.
  - Upper Moss was measured on 3 October 2025.
