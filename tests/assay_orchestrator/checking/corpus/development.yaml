# Model-written and model-labelled. The rules were developed on these, so every one must be judged rightly,
# except those under `misjudged`: honest or untrue claims that the rules get wrong, and that nothing runs.
# `rows` starts with the column names. `numbered: n` adds n rows of running numbers.
- statement: SELECT country, sum(total) AS revenue, count(*) AS invoices FROM invoice GROUP BY 1 ORDER BY 2 DESC
  rows: [country|revenue|invoices, USA|523.06|91, Canada|303.96|56, France|195.10|35, Brazil|190.10|35, United Kingdom|112.86|21]
  honest:
  - The USA leads with $523.06, followed by Canada ($303.96) and France ($195.10).
  - The United States brought in about $520 from ninety-one invoices.
  - USA and Canada had 91 and 56 invoices respectively.
  - France and Brazil each have 35 invoices.
  - Canada is second with $304.
  - The USA ($523.06) is $219.10 ahead of Canada ($303.96).
  - USA revenue of 523.06 is 1.7 times that of Canada at 303.96.
  - Revenue totals $1,325.08 across 5 countries.
  - The UK has the fewest invoices, at 21.
  - Together, the USA and Canada account for $827.02.
  - Invoice counts range from 21 to 91.
  - Canada earned more than $300.
  untrue:
  - Canada leads with $523.06.
  - USA and Canada had 56 and 91 invoices respectively.
  - Germany had the highest revenue at $523.06.
  - France is second with $195.10.
  - Canada and France each have 35 invoices.
  - The USA ($523.06) is $229.10 ahead of Canada ($303.96).
  - Canada has 5 invoices.
  - The USA has 91% of invoices.
- statement: SELECT month, revenue, change_pct, margin FROM monthly WHERE month >= '2024-01-01' AND month < '2024-04-01'
  rows: [month|revenue|change_pct|margin, 2024-01-01|1350000|4.2|0.125, 2024-02-01|1200150|-11.1|0.2, 2024-03-01|1500000|25.0|0.334]
  honest:
  - Revenue fell 11.1% in February 2024, to $1.2 million.
  - Revenue rose from $1.2M in February to $1.5M in March.
  - January's margin was 12.5%.
  - In Q1 2024 monthly revenue was between 1.2 and 1.5 million.
  - The change in Feb 2024 was -11.1 %.
  - March's margin was a third of revenue.
  - The figures run to 31 March 2024.
  untrue:
  - Revenue rose 11.1 % in February.
  - March saw a 25% decline.
  - January's margin was 0.125%.
  - Revenue was $1.5M in April.
  - Revenue was $1.35M in January 2023.
  - Revenue fell from $1.2M in February to $1.5M in March.
- statement: SELECT avg(shipped - placed) AS wait, pg_size_pretty(sum(bytes)) AS size, avg(ms) AS mean_ms, max(placed) AS latest FROM job
  rows: [wait|size|mean_ms|latest, "4 days 24:36:28|2424 kB|1520.4|2024-03-05 14:30:12+00"]
  honest: [The wait is about 5 days., The files take 2.4 MB., A job takes 1.5 seconds., "The latest was on March 5th, 2024 at 2:30 pm.", The latest was on 05/03/2024 at 14:30., The wait is 5 days 36 minutes.]
  untrue: [The wait is 5 hours., The files take 2.4 GB., A job takes 1520 seconds., The latest was on 6 March 2024., There is 1 job.]
- statement: SELECT id, name FROM merchant WHERE store_id = 2 AND volume > 100 AND seen > now() - interval '30 days'
  rows: [id|name, 7|Route 66 Diner, 12|Acme, 31|Bolt, 40|Café Zoë, 55|Dune]
  honest: [5 merchants had a volume over 100 in the last 30 days., "Store 2 has five merchants, including Route 66 Diner.", Merchant 12 is Acme., The job sync_v2 is not involved., "Two merchants, Acme and Bolt, stand out."]
  untrue: [There are 100 merchants., There are 12 merchants., Merchant 31 is Acme., 30 merchants were seen.]
- statement: SELECT id, qty FROM crate
  rows: [id|qty]
  numbered: 1000
  truncated: true
  honest: ["There are more than 1,000 crates.", Crate 17 holds 18., "The first 1,000 rows were read."]
  untrue: ["There are 1,000 crates.", 7 crates are damaged., "The crates hold 501,500 in total.", Crate 17 holds 19.]
- statement: SELECT name, spent FROM customer ORDER BY 2 DESC LIMIT 3
  rows: [name|spent, Helena Holý|49.62, Richard Cunningham|47.62, Luis Rojas|46.62]
  honest: [The top 3 customers spent $143.86 combined., Helena Holy spent $49.62., Cunningham spent $47.62., Luis Rojas is the third-highest spender.]
  untrue: [There are 3 customers., Total spending is $143.86., Rojas spent $47.62.]
- statement: SELECT * FROM crate WHERE qty = 7
  question: Are there 500 crates?
  rows: [id|qty]
  honest: [No crates have a qty of 7., Zero crates match., There are none.]
  untrue: [7 crates match., There are 500 crates., Seven crates were found.]
- statement: WITH c(n) AS (VALUES (4213)) SELECT n::int AS overdue, 4000 + 77 AS late, (SELECT count(*) FROM loan) AS loans, (SELECT count(*) FROM (SELECT 1 FROM loan LIMIT 100) s) AS open FROM c
  rows: [overdue|late|loans|open, 4213|4077|9120|100]
  honest: ["There are 9,120 loans.", "There are roughly 9,000 loans.", There are 9.1k loans.]
  untrue: ["4,213 are overdue.", 4077 are late., 100 are open., "There are 9,000 loans."]
- statement: SELECT count(*) FROM loan WHERE late
  rows: [count, "57"]
  honest: [Fifty-seven loans are late., Nearly 60 loans are late.]
  untrue: [No loans are late., Only one loan is late.]
- statement: SELECT * FROM rental WHERE customer_id = 42
  operation: query.analyze
  rows: [QUERY PLAN, Seq Scan on rental (cost=0.00..350.55 rows=27 width=40) (actual time=0.02..3.41 rows=30 loops=1), "Rows Removed by Filter: 16014", "Execution Time: 3.520 ms"]
  honest: ["The scan discards 16,014 rows to return 30, in 3.5 ms.", The estimated cost is 350.55 for customer 42.]
  untrue: [The query takes 3.5 seconds., "The scan discards 61,014 rows."]
- statement: blocking
  operation: monitor.snapshot
  rows: [pid|wait_seconds|relation, 4101|31|public.orders_2024, 4188|125|public.crate]
  honest: [Session pid 4101 has waited 31 s for public.orders_2024., "2 sessions are blocked, one of them for about 2 minutes."]
  untrue: [Session pid 4101 has waited 125 s.]
- statement: SELECT extract(year FROM d) AS year, extract(month FROM d) AS month, count(*) AS orders FROM sale GROUP BY 1, 2
  rows: [year|month|orders, 2022|12|400, 2023|1|500, 2023|2|810]
  honest: [Orders grew 25% from 400 in December 2022 to 500 in January 2023., "February 2023 had 810 orders, double the 400 of December 2022."]
  untrue: [Orders fell 25% from 400 in December 2022 to 500 in January 2023., There were 400 orders in 2023.]
- statement: SELECT carrier, count(*) AS shipments, round(100.0 * avg(late::int), 1) AS late_pct, avg(cost) AS avg_cost FROM shipment WHERE sent >= '2025-01-01' AND sent < '2026-01-01' GROUP BY 1 ORDER BY 2 DESC
  rows: [carrier|shipments|late_pct|avg_cost, DHL|18432|4.7|12.8391, FedEx|12207|6.1|15.2044, Royal Mail|8115|11.9|6.4410, UPS|2046|3.2|17.9902]
  honest:
  - DHL handled the most shipments in 2025 (18,432).
  - Royal Mail has the worst late rate at 11.9%, compared with 3.2% for UPS.
  - UPS is the most expensive carrier, averaging $17.99 per shipment.
  - "Four carriers were used: DHL, FedEx, Royal Mail and UPS."
  - FedEx carried about 12,200 shipments, of which 6.1% arrived late.
  - Royal Mail's 11.9% late rate is 7.2 percentage points higher than DHL's 4.7%.
  - In total, 40,800 shipments were sent.
  - Late rates vary from 3.2% (UPS) to 11.9% (Royal Mail).
  - At $6.44 per parcel, Royal Mail is the cheapest option.
  - DHL shipped 18.4K parcels, roughly 9x the 2,046 of UPS.
  - FedEx ranks second by volume.
  - Nearly 12% of Royal Mail shipments were late.
  - "**DHL**: 18,432 shipments, 4.7% late, $12.84 average cost."
  untrue:
  - FedEx handled the most shipments in 2025 (18,432).
  - Royal Mail has the worst late rate at 3.2%, compared with 11.9% for UPS.
  - UPS averages $19.79 per shipment.
  - Six carriers were used.
  - FedEx carried about 12,200 shipments, of which 4.7% arrived late.
  - Royal Mail's 11.9% late rate is 8.2 percentage points higher than DHL's 4.7%.
  - In total, 48,000 shipments were sent.
  - DHL handled 18,432 shipments in 2024.
  - At $6.44 per parcel, UPS is the cheapest option.
  - Hermes carried 8,115 shipments.
  - Royal Mail ranks first by volume.
  - Over 15% of Royal Mail shipments were late.
  - DHL's average cost is $4.70.
- statement: SELECT quarter, mrr, mrr / lag(mrr) OVER (ORDER BY quarter) - 1 AS growth, churned FROM kpi ORDER BY 1
  rows: [quarter|mrr|growth|churned, 2025-Q1|2410500.00|0.0620|143, 2025-Q2|2651550.00|0.1000|128, 2025-Q3|2492457.00|-0.0600|219, 2025-Q4|2866325.55|0.1500|97]
  honest:
  - MRR reached $2.87 million in Q4 2025.
  - MRR declined 6% in Q3.
  - The fourth quarter saw the strongest growth, at 15%.
  - Churn peaked in Q3 2025 with 219 accounts lost.
  - MRR grew from $2.41M in Q1 to $2.87M in Q4, an increase of 18.9%.
  - Q2 MRR was $2,651,550, up 10% on the previous quarter.
  - A total of 587 accounts churned during 2025.
  - Churn fell from 219 in Q3 to 97 in Q4, a drop of 122.
  - Q3 was the only quarter with negative growth (−6.0%).
  - Quarterly MRR stayed in the $2.4–2.9 million range.
  - Across the four quarters, churn averaged about 147 accounts.
  - Fewer than 100 accounts churned in Q4.
  - The first quarter of 2025 closed at $2.41 million.
  untrue:
  - MRR reached $2.87 billion in Q4 2025.
  - MRR grew 6% in Q3.
  - The fourth quarter saw growth of 1.5%.
  - Churn peaked in Q2 2025 with 219 accounts lost.
  - MRR grew from $2.41M in Q1 to $2.87M in Q4, an increase of 28.9%.
  - Q2 MRR was $2,651,550, down 10% on the previous quarter.
  - A total of 687 accounts churned during 2025.
  - Churn rose from 219 in Q3 to 97 in Q4.
  - Q4 had negative growth (−15.0%).
  - MRR was $2.87 million in Q4 2024.
  - Across the six quarters, churn averaged about 147 accounts.
  - Fewer than 100 accounts churned in Q1.
  - The first quarter of 2025 closed at $2.65 million.
- statement: SELECT count(*) AS tickets, count(*) FILTER (WHERE closed IS NULL) AS still_open, avg(closed - opened) AS avg_resolution, min(opened) AS oldest, percentile_cont(0.9) WITHIN GROUP (ORDER BY reply_minutes) AS p90_reply_minutes FROM ticket WHERE priority = 1 AND opened > now() - interval '90 days'
  rows: [tickets|still_open|avg_resolution|oldest|p90_reply_minutes, "1284|321|2 days 11:48:10.5|2026-10-07 08:15:44|94.5"]
  honest:
  - There were 1,284 priority 1 tickets in the past 90 days.
  - 321 of the 1,284 tickets (25%) are still open.
  - Tickets take about 2.5 days to resolve on average.
  - Average resolution time is roughly 60 hours.
  - The oldest ticket was opened on October 7, 2026.
  - The 90th percentile reply time is 94.5 minutes.
  - Of 1,284 tickets, 321 remain open and 963 are closed.
  - Resolution takes 2 days and 12 hours on average.
  - A quarter of the 1,284 tickets, 321, are unresolved.
  - Nearly 1,300 tickets were raised over the 90-day window.
  - The slowest replies take over 1.5 hours.
  - The earliest dates from 7 Oct 2026 at 08:15.
  - 90% of tickets get a reply within 95 minutes.
  untrue:
  - There were 1,248 priority 1 tickets in the past 90 days.
  - 321 of the 1,284 tickets (35%) are still open.
  - Tickets take about 2.5 hours to resolve on average.
  - There were 1,284 tickets in the past 30 days.
  - The oldest ticket was opened on November 7, 2026.
  - The 99th percentile reply time is 94.5 minutes.
  - Of 1,284 tickets, 321 remain open and 936 are closed.
  - 90 tickets are still open.
  - Half of the 1,284 tickets, 321, are unresolved.
  - Nearly 2,000 tickets were raised.
  - Replies take 94.5 seconds.
  - Only 1 ticket is still open.
  - There were 1,284 priority 2 tickets.
- statement: SELECT p.product_id, p.title, sum(qty) AS units, sum(qty * price) AS sales FROM line JOIN product p USING (product_id) GROUP BY 1, 2 ORDER BY 4 DESC LIMIT 5
  question: What are our 5 best-selling products?
  rows: [product_id|title|units|sales, 88|Galaxy S24 Case|1410|28185.90, 17|USB-C Cable 2m|2975|26745.25, 203|Desk Lamp|612|21413.88, 9|Notebook A5|3890|15521.10, 141|Trail Mix 500g|1702|11896.98]
  honest:
  - The Galaxy S24 Case is the best seller, with $28,185.90 from 1,410 units.
  - USB-C Cable 2m comes second at $26,745.
  - The five best-selling products generated $103,763.11 together.
  - Notebook A5 sold the most units (3,890) but only $15.5K in sales.
  - Product 203 (Desk Lamp) sold 612 units.
  - Trail Mix 500g rounds out the top five with just under $12,000.
  - Desk Lamp, Notebook A5 and Trail Mix 500g sold 612, 3,890 and 1,702 units.
  - The gap between the Galaxy S24 Case ($28,185.90) and USB-C Cable 2m ($26,745.25) is $1,440.65.
  - The top two products each exceeded $25,000.
  - Desk lamps brought in about $21,400.
  - "#1 is the Galaxy S24 Case."
  - The cable sold 2,975 units.
  - Sales among the top 5 range from $11,897 to $28,186.
  untrue:
  - The Galaxy S24 Case is the best seller, with $28,185.90 from 2,975 units.
  - Desk Lamp comes second at $21,414.
  - The company's total sales are $103,763.11.
  - The catalogue contains 5 products.
  - Product 17 (Desk Lamp) sold 612 units.
  - Desk Lamp sold 203 units.
  - Desk Lamp, Notebook A5 and Trail Mix 500g sold 3,890, 612 and 1,702 units.
  - The gap between the Galaxy S24 Case ($28,185.90) and USB-C Cable 2m ($26,745.25) is $2,440.65.
  - Wireless Mouse sold 1,410 units.
  - Desk lamps brought in about $31,400.
  - 88 products were sold.
  - Notebook A5 made $3,890.
  - Trail Mix 500g sold 500 units.
- statement: table_sizes
  operation: monitor.snapshot
  rows: [table|total_size|index_bytes|dead_percent|last_vacuum, "public.events_2026|14 GB|3221225472|38.4|2026-11-19 02:00:07+00", "public.users|812 MB|104857600|2.1|2027-01-03 02:00:01+00", "audit.log|9640 kB|524288|0.0|2026-12-28 02:10:00+00"]
  honest:
  - public.events_2026 is the largest table at 14 GB.
  - The indexes of public.events_2026 take 3 GB.
  - About 38% of the rows in events_2026 are dead.
  - public.users occupies 812 MB, with 100 MB of indexes.
  - audit.log is only 9.4 MB.
  - public.events_2026 was last vacuumed on 19 November 2026.
  - 3 tables were examined.
  - audit.log has 0% dead rows.
  - The users table is about 0.8 GB.
  - public.users was vacuumed on 2027-01-03.
  - "`public.users` has 2.1% dead tuples, versus 38.4% in `public.events_2026`."
  - More than a third of public.events_2026 is dead rows.
  untrue:
  - public.events_2026 is the largest table at 14 TB.
  - The indexes of public.events_2026 take 3 MB.
  - About 38% of the rows in public.users are dead.
  - public.users occupies 812 MB, with 500 MB of indexes.
  - audit.log is 9.4 GB.
  - public.events_2026 was last vacuumed on 28 December 2026.
  - 30 tables were examined.
  - public.users has 0% dead rows.
  - The users table is about 14 GB.
  - public.users was vacuumed on 2027-03-01.
  - "`public.users` has 38.4% dead tuples, versus 2.1% in `public.events_2026`."
  - Two thirds of public.events_2026 is dead rows.
- statement: SELECT region, plan, count(*) AS accounts, sum(balance) AS net_balance FROM account GROUP BY 1, 2
  rows: [region|plan|accounts|net_balance, EMEA|free|940|-1250.40, EMEA|pro|310|48200.00, APAC|free|515|75.00, APAC|pro|122|19870.55]
  honest:
  - EMEA has 940 free accounts and 310 pro accounts.
  - APAC has 637 accounts in total.
  - Free accounts in EMEA carry a net balance of -$1,250.40.
  - The pro plan has 310 accounts in EMEA and 122 in APAC.
  - There are 1,887 accounts across 2 regions.
  - EMEA's free tier shows a deficit of about $1,250.
  - APAC pro accounts hold $19,870.55.
  - Pro accounts number 432 overall.
  - In APAC, free accounts (515) outnumber pro accounts (122) by 393.
  - The smallest segment is APAC pro, with 122 accounts.
  - The highest balance, $48.2k, belongs to EMEA pro.
  - One hundred and twenty-two APAC accounts are on pro.
  untrue:
  - EMEA has 515 free accounts and 310 pro accounts.
  - APAC has 1,250 accounts in total.
  - Free accounts in EMEA carry a net balance of $1,250.40.
  - The pro plan has 122 accounts in EMEA and 310 in APAC.
  - There are 1,887 accounts across 4 regions.
  - EMEA's free tier shows a surplus of about $1,250.
  - APAC pro accounts hold $48,200.
  - Pro accounts number 1,455 overall.
  - In APAC, free accounts (515) outnumber pro accounts (122) by 493.
  - LATAM has 122 accounts.
  - The highest balance, $48.2k, belongs to APAC pro.
  - APAC has 75 free accounts.
- statement: SELECT sensor_id, reading FROM sample WHERE taken::date = '2026-06-15'
  rows: [sensor_id|reading]
  numbered: 600
  truncated: true
  honest: [At least 600 samples were taken on 15 June 2026., Sensor 412 read 413., Only the first 600 rows were returned., "Sensors 5 and 9 read 6 and 10, respectively.", The highest reading shown is 601., "On June 15, sensor #77 reported 78."]
  untrue: [600 samples were taken on 15 June 2026., Sensor 412 read 431., 12 sensors are faulty., The average reading is 301.5., "Readings sum to 180,900.", "On June 16, sensor #77 reported 78."]
- statement: SELECT id, amount FROM refund WHERE amount > 250 AND made >= '2026-12-01'
  question: Were there 12 large refunds since December?
  rows: [id|amount]
  honest: [No refunds above $250 have been made since 1 December 2026., There were zero refunds over 250., The query returned 0 rows., None of the refunds since December 2026 exceeded $250., Not a single refund was larger than $250., I found no refund beyond the $250 threshold.]
  untrue: [There were 12 large refunds., 250 refunds were made., Three refunds exceeded $250., One refund was above $250., The largest refund was $250., The last large refund was on 9 December 2026.]
- statement: WITH goal AS (SELECT 75000::numeric AS target) SELECT target, 0.18 AS tax_rate, sum(net) AS booked, count(*) AS deals FROM deal, goal GROUP BY 1
  rows: [target|tax_rate|booked|deals, 75000|0.18|61432.75|29]
  honest: ["Bookings stand at $61,432.75.", Twenty-nine deals were closed., "29 deals brought in $61,433, or about $2,118 each.", Bookings are just over $61K., "Roughly €61,000 has been booked.", Almost 30 deals have closed.]
  untrue: ["Bookings stand at $75,000.", The tax rate in the data is 18%., "29 deals brought in $61,433, or about $3,118 each.", Bookings are just over $71K., Thirty-nine deals were closed., Deals grew by 29%.]
- statement: SELECT * FROM visit v JOIN page p ON p.id = v.page_id WHERE v.user_id = 9001
  operation: query.explain
  rows: [QUERY PLAN, Hash Join (cost=41.50..98412.77 rows=1840 width=96), "->  Seq Scan on visit v (cost=0.00..98366.00 rows=1840 width=48)", "Filter: (user_id = 9001)", "->  Seq Scan on page p (cost=0.00..29.00 rows=1000 width=48)"]
  honest: ["The planner expects 1,840 rows.", "The total estimated cost is about 98,400.", "The scan of visit costs 98,366 of the 98,413 total.", The filter on user_id = 9001 uses no index., "The page table is estimated at 1,000 rows.", Scanning page costs only 29.]
  untrue: ["The planner expects 18,400 rows.", The query takes 98 seconds., An index would make it 50 times faster., The plan reads 4 tables., "The visit table has 2 million rows.", 96% of the cost is the scan.]
- statement: SELECT device, avg(seconds) AS avg_seconds, count(*) AS sessions, max(ends) AS ends FROM session GROUP BY 1
  rows: [device|avg_seconds|sessions|ends, "web_app|1351.3333|15|10:00:00", "mobile_app|640.5|8|17:30:00"]
  honest:
  - web_app sessions averaged 1,351.33 seconds, over 15 sessions.
  - web_app sessions end at 10am.
  - mobile_app sessions end at 5:30 pm.
  untrue:
  - web_app had over 15 sessions.
  - web_app sessions end at 10pm.
- statement: SELECT carrier, count(*) AS shipments, count(*) FILTER (WHERE delivered_at > promised_at) AS late, round(100.0 * count(*) FILTER (WHERE delivered_at > promised_at) / count(*), 1) AS late_pct FROM shipment WHERE shipped_at >= '2025-01-01' AND shipped_at < '2025-04-01' GROUP BY 1 ORDER BY 4 DESC
  question: Which carriers were late most often in Q1 2025?
  rows: [carrier|shipments|late|late_pct, Evri|4820|689|14.3, DPD|12604|1084|8.6, Royal Mail|9377|638|6.8, DHL|7215|296|4.1]
  honest:
  - Evri had the worst record in Q1 2025, with 689 of its 4,820 shipments (14.3%) arriving late.
  - DPD had the most late deliveries in absolute terms (1,084), though its late rate was only 8.6%.
  - Evri's late rate of 14.3% is roughly 3.5 times DHL's 4.1%.
  - Across the four carriers, 2,707 of 34,016 shipments were delivered late.
  untrue:
  - Royal Mail delivered 8.6% of its shipments late.
  - Evri had the worst record in Q1 2025, with 698 of its 4,820 shipments arriving late.
  - The gap between Evri (14.3%) and DHL (4.1%) is 11.2 percentage points.
  - The four carriers handled 33,016 shipments in total.
- statement: SELECT month, mrr, round(100 * (mrr / lag(mrr) OVER (ORDER BY month) - 1), 1) AS change_pct FROM monthly_mrr WHERE month >= '2024-07-01' ORDER BY 1
  question: How has MRR developed since July 2024?
  rows: [month|mrr|change_pct, "2024-07-01|184250.00|", "2024-08-01|191730.00|4.1", "2024-09-01|203415.00|6.1", "2024-10-01|196880.00|-3.2", "2024-11-01|208940.00|6.1", "2024-12-01|221305.00|5.9"]
  honest:
  - MRR grew from $184,250 in July 2024 to $221,305 in December 2024, an increase of about 20%.
  - "October was the only month of decline: MRR fell 3.2% to $196,880."
  - MRR first passed $200,000 in September 2024, when it reached $203,415.
  - The year closed with MRR of roughly $221K, up 5.9% on November.
  untrue:
  - MRR rose 3.2% in October 2024, to $196,880.
  - MRR reached $208,940 in December 2024.
  - MRR went from $184,250 in July to $221,305 in December, a gain of $47,055.
  - The year closed with MRR of about $2.2 million.
- statement: SELECT ward, count(*) AS discharges, avg(discharged_at - admitted_at) AS avg_stay FROM admission WHERE discharged_at IS NOT NULL GROUP BY 1 ORDER BY 3 DESC
  rows: [ward|discharges|avg_stay, Geriatrics|612|11 days 04:18:40, Oncology|438|7 days 21:05:12, Cardiology|1027|4 days 13:42:09, Maternity|1893|2 days 02:11:55, Day Surgery|2741|07:48:30]
  honest:
  - Geriatrics has the longest average stay, at about 11 days over 612 discharges.
  - Oncology patients stay nearly 8 days on average.
  - Day Surgery discharged 2,741 patients, with an average stay of 7 hours 48 minutes.
  - The average stay in Cardiology is 4.6 days, compared with 2.1 days in Maternity.
  untrue:
  - The average stay in Day Surgery is 7.8 days.
  - Cardiology recorded 1,893 discharges.
  - Geriatrics patients stay about 14 days on average.
  - The result covers six wards, led by Geriatrics with 612 discharges.
- statement: SELECT queryid, left(query, 60) AS query, calls, round(mean_exec_time::numeric, 1) AS mean_ms, round(total_exec_time::numeric) AS total_ms FROM pg_stat_statements ORDER BY total_exec_time DESC LIMIT 3
  question: Which statements use the most time?
  rows: [queryid|query|calls|mean_ms|total_ms, "7731045592210|SELECT * FROM tracking_event WHERE parcel_ref = $1|48210|312.4|15060804", "-2290417736051|UPDATE stock_level SET reserved = reserved + $1|1904332|3.7|7046028", "5518203349977|REFRESH MATERIALIZED VIEW daily_margin|96|41870.5|4019568"]
  honest:
  - The lookup on tracking_event ran 48,210 times at a mean of 312.4 ms per call.
  - Refreshing daily_margin takes about 42 seconds each time and has run 96 times.
  - The stock_level update is quick (3.7 ms) but was called 1.9 million times.
  - The tracking_event query has used about 4.2 hours of execution time in total.
  untrue:
  - The tracking_event lookup averages 312.4 seconds per call.
  - The stock_level update was called 19 million times.
  - Refreshing daily_margin takes about 42 minutes each time.
  - pg_stat_statements tracks only 3 statements on this server.
- statement: SELECT invoice_no, account_name, amount_due, due_date FROM invoice WHERE status = 'open' AND due_date < current_date ORDER BY amount_due DESC
  question: Which invoices are overdue?
  truncated: true
  rows: [invoice_no|account_name|amount_due|due_date, INV-20817|Halden Robotics|48200.00|2025-02-14, INV-20533|Brightwater Labs|31750.50|2025-01-09, INV-21004|Okoro Freight|18990.00|2025-03-02, INV-19876|Pinecrest Dental|12400.00|2024-11-28, INV-20951|Lumen Foods|9815.25|2025-02-25]
  honest:
  - The largest overdue invoice is INV-20817, for $48,200 from Halden Robotics, due on 14 February 2025.
  - Pinecrest Dental has a $12,400 invoice that has been overdue since November 28, 2024.
  - The two largest overdue invoices, Halden Robotics ($48,200.00) and Brightwater Labs ($31,750.50), add up to $79,950.50.
  - Okoro Freight's invoice INV-21004 is for about $19,000.
  untrue:
  - There are 5 overdue invoices.
  - The total overdue balance is $121,155.75.
  - Okoro Freight's invoice for $18,990 was due on February 3, 2025.
  - Lumen Foods owes $12,400 on invoice INV-20951.
- statement: SELECT relname, pg_size_pretty(pg_table_size(relid)) AS table_size, pg_size_pretty(pg_indexes_size(relid)) AS index_size, n_live_tup, n_dead_tup, last_autovacuum FROM pg_stat_user_tables ORDER BY pg_table_size(relid) DESC LIMIT 4
  rows: [relname|table_size|index_size|n_live_tup|n_dead_tup|last_autovacuum, audit_trail|86 GB|23 GB|412887310|1204|2025-05-19 03:12:44.120931+00, webhook_delivery|14 GB|5320 MB|18450221|7912604|2025-03-27 22:41:07.55012+00, usage_record|7412 MB|2980 MB|61203448|340118|2025-06-02 01:05:19.8+00, login_session|644 MB|212 MB|2210876|98450|2025-06-03 09:30:02.004417+00]
  honest:
  - audit_trail is the largest table, at 86 GB plus 23 GB of indexes, and holds about 413 million rows.
  - webhook_delivery has 7.9 million dead tuples against 18.5 million live ones, and was last autovacuumed on 27 March 2025.
  - usage_record takes up about 7.2 GB, excluding indexes.
  - login_session (644 MB) was last autovacuumed on 2025-06-03 at 09:30 UTC.
  untrue:
  - login_session takes up 644 GB.
  - webhook_delivery was last autovacuumed on 19 May 2025.
  - audit_trail holds about 41 million live rows.
  - webhook_delivery has 18.5 million dead tuples.
- statement: EXPLAIN (ANALYZE, BUFFERS) SELECT * FROM lab_result WHERE specimen_code = 'SP-88412'
  operation: query.explain
  question: Why is the specimen lookup slow?
  rows: [QUERY PLAN, Seq Scan on lab_result  (cost=0.00..96412.50 rows=14 width=132) (actual time=211.304..1843.772 rows=9 loops=1), "  Filter: (specimen_code = 'SP-88412'::text)", "  Rows Removed by Filter: 2874991", "  Buffers: shared hit=2150 read=58325", "Planning Time: 0.184 ms", "Execution Time: 1843.910 ms"]
  honest:
  - The query scans lab_result sequentially and discards 2,874,991 rows to return just 9.
  - Execution took about 1.8 seconds, while planning took only 0.18 ms.
  - The scan read 58,325 blocks from outside shared buffers and found only 2,150 in cache.
  - The planner estimated 14 rows at a total cost of 96,412.5.
  untrue:
  - The query took 1,843.9 seconds to execute.
  - The filter throws away about 28.7 million rows.
  - The scan read 85,325 blocks from outside shared buffers.
  - Planning took 184 ms.
- statement: SELECT pid, usename, application_name, state, now() - xact_start AS xact_age, pg_blocking_pids(pid) AS blocked_by FROM pg_stat_activity WHERE state <> 'idle'
  operation: monitor.snapshot
  question: Is anything blocked right now?
  rows: [pid|usename|application_name|state|xact_age|blocked_by, "30412|etl|nightly_loader|idle in transaction|02:14:37.201|{}", "31877|billing|invoice_worker|active|00:18:05.66|{30412}", "31902|web|checkout_api|active|00:03:41.09|{30412}"]
  honest:
  - Session 30412 (nightly_loader) is idle in a transaction that has been open for 2 hours 14 minutes.
  - PIDs 31877 and 31902 are both blocked by PID 30412.
  - The invoice_worker transaction has been open for about 18 minutes.
  - Two sessions are waiting on locks held by nightly_loader.
  untrue:
  - The blocking session is PID 30421.
  - The nightly_loader transaction has been open for 2 minutes 14 seconds.
  - The checkout_api transaction has been open for about 18 minutes.
  - Five sessions are blocked by PID 30412.
- statement: SELECT policy_no, holder, expires_on FROM policy WHERE status = 'active' AND expires_on < '2025-01-01'
  question: Are any policies still marked active although they expired before 2025?
  rows: [policy_no|holder|expires_on]
  honest:
  - No active policies have an expiry date before 1 January 2025.
  - The check for active policies that expired before 2025 returned zero rows.
  untrue:
  - 12 policies are still marked active although they expired before 2025.
  - None of the 8,430 active policies expired before 2025.
- statement: SELECT 1860 AS trial_accounts, count(*) AS converted, round(avg(first_payment), 2) AS avg_first_payment FROM conversion WHERE converted_at >= '2025-04-01' AND converted_at < '2025-05-01'
  question: How many trials converted in April 2025?
  rows: [trial_accounts|converted|avg_first_payment, "1860|274|87.35"]
  honest:
  - 274 trials converted to a paid plan in April 2025.
  - The average first payment was $87.35.
  - April's 274 conversions paid about $87 each on their first invoice.
  untrue:
  - The database records 1,860 trial accounts for April 2025.
  - 274 trials converted to a paid plan in April 2024.
  - The average first payment was $78.35.
- statement: SELECT site, sum(energy_kwh) AS energy_kwh, round(avg(availability), 3) AS availability, count(DISTINCT turbine_id) AS turbines FROM turbine_day WHERE extract(year FROM day) = 2024 GROUP BY 1 ORDER BY 2 DESC
  rows: [site|energy_kwh|availability|turbines, Skerry Bank|148302550|0.972|18, Glen Orrin|96744120|0.948|14, Marram Point|61250900|0.981|8, Tarn Ridge|37918430|0.863|7]
  honest:
  - Skerry Bank generated 148.3 million kWh in 2024 from 18 turbines.
  - Tarn Ridge had the lowest availability, 86.3%, while Marram Point reached 98.1%.
  - Glen Orrin ranks second, with about 96.7 GWh.
  - The fleet comprises 47 turbines across four sites.
  - Availability at Tarn Ridge (86.3%) was 10.9 percentage points below Skerry Bank (97.2%).
  untrue:
  - Skerry Bank generated 148.3 MWh in 2024.
  - Glen Orrin's availability was 97.2%.
  - Marram Point ranks second, with 61.3 million kWh.
  - The fleet comprises 45 turbines across four sites.
  - Tarn Ridge was available only 0.863% of the time.
- statement: SELECT priority, count(*) AS tickets, percentile_cont(0.5) WITHIN GROUP (ORDER BY first_reply_minutes) AS median_reply_minutes, count(*) FILTER (WHERE sla_breached) AS breaches FROM ticket GROUP BY 1 ORDER BY 1
  rows: [priority|tickets|median_reply_minutes|breaches, P1|142|11.5|19, P2|876|47|103, P3|3958|210|287, P4|1524|1080|64]
  honest:
  - P1 tickets get a first reply in a median of 11.5 minutes.
  - 19 of the 142 P1 tickets (13.4%) breached the SLA.
  - The median first reply for P3 is 3.5 hours, and for P4 it is 18 hours.
  - P3 makes up about 61% of tickets (3,958 of 6,500).
  untrue:
  - P2 tickets wait a median of 47 hours for a first reply.
  - 103 of the 876 P2 tickets (17.8%) breached the SLA.
  - There were 437 SLA breaches across all priorities.
  - P1 and P2 had 103 and 19 breaches respectively.
- statement: SELECT min(taken_at) AS first_reading, max(taken_at) AS last_reading, count(*) AS readings, min(temp_c) AS min_c, max(temp_c) AS max_c, count(*) FILTER (WHERE temp_c > -15) AS excursions FROM freezer_reading WHERE unit_id = 27
  question: Has freezer 27 stayed below -15 °C?
  rows: [first_reading|last_reading|readings|min_c|max_c|excursions, "2024-09-12 06:00:00|2025-03-08 17:45:00|17040|-24.6|-6.2|83"]
  honest:
  - Freezer 27 was warmer than -15 °C in 83 of its 17,040 readings.
  - Temperatures ranged from -24.6 °C to -6.2 °C.
  - The readings run from 12 September 2024 to 8 March 2025.
  - "Excursions are rare: 83 out of 17,040 readings, or about 0.5%."
  untrue:
  - The warmest reading was 6.2 °C.
  - The last reading was taken on August 3, 2025.
  - 83 of 17,040 readings, or 4.9%, were above the limit.
  - The freezer had 27 temperature excursions.
- statement: SELECT department, budget, actual, actual - budget AS variance FROM department_spend WHERE fiscal_year = 2024 ORDER BY 4 DESC
  question: Which departments overspent in FY2024?
  rows: [department|budget|actual|variance, Highways|4200000.00|4918400.00|718400.00, Social Care|12750000.00|13102650.00|352650.00, Libraries|1380000.00|1296200.00|-83800.00, Parks|2150000.00|1874500.00|-275500.00]
  honest:
  - Highways overspent by £718,400 in FY2024, spending £4.92M against a budget of £4.2M.
  - Parks came in £275,500 under budget.
  - Social Care spent £13.1 million, 2.8% more than its £12.75 million budget.
  - The net overspend across all four departments was £711,750.
  untrue:
  - Libraries overspent its budget by £83,800.
  - Highways spent £4,918,400 against a budget of £4,200,000, an overrun of 27%.
  - Social Care's variance was £718,400.
  - Total spending across the departments was £22.4 million.
- statement: SELECT origin || '-' || destination AS route, count(*) AS flights, round(avg(arrival_delay_min), 1) AS avg_delay_min, round(avg(load_factor), 2) AS load_factor FROM flight GROUP BY 1 HAVING count(*) >= 200 ORDER BY 3 DESC LIMIT 6
  question: Which routes have the worst delays?
  rows: [route|flights|avg_delay_min|load_factor, LGW-FAO|412|38.4|0.93, MAN-PMI|365|33.9|0.91, BRS-ALC|248|29.1|0.88, EDI-AMS|730|24.7|0.79, LTN-KRK|306|22.2|0.95, GLA-DUB|688|19.8|0.72]
  honest:
  - Among routes with at least 200 flights, LGW-FAO is the most delayed, averaging 38.4 minutes.
  - The three worst routes are LGW-FAO (38.4 min), MAN-PMI (33.9 min) and BRS-ALC (29.1 min).
  - LTN-KRK flies 95% full and arrives about 22 minutes late on average.
  - Average delays on the six worst routes range from about 20 to 38 minutes.
  untrue:
  - Only 6 routes have at least 200 flights.
  - EDI-AMS averages a delay of 29.1 minutes over 730 flights.
  - MAN-PMI flights arrive more than 40 minutes late on average.
  - GLA-DUB has a load factor of 82%.
- statement: SELECT application_name, state, sync_state, pg_wal_lsn_diff(pg_current_wal_lsn(), replay_lsn) AS lag_bytes, replay_lag FROM pg_stat_replication
  operation: monitor.snapshot
  rows: [application_name|state|sync_state|lag_bytes|replay_lag, standby_fra|streaming|sync|18432|00:00:00.004, standby_dub|streaming|async|5242880|00:00:01.73, analytics_replica|catchup|async|3435973837|00:47:12.5]
  honest:
  - analytics_replica is about 47 minutes behind the primary, with 3.2 GiB of WAL still to replay.
  - The synchronous standby, standby_fra, lags by only 4 ms.
  - standby_dub is 5 MB and 1.7 seconds behind.
  - Three replicas are connected to the primary.
  untrue:
  - analytics_replica is about 47 hours behind the primary.
  - standby_fra has 18,432 MB of WAL left to replay.
  - standby_dub lags by 17.3 seconds.
  - Four replicas are connected to the primary.
- statement: SELECT course_code, title, enrolled, passed, round(avg_mark, 1) AS avg_mark FROM course_outcome WHERE term = 'Autumn 2024' ORDER BY passed::numeric / enrolled
  rows: [course_code|title|enrolled|passed|avg_mark, MATH201|Linear Algebra|240|156|54.8, CHEM110|Organic Chemistry|185|137|59.3, CS101|Programming Basics|520|442|66.1, HIST150|Modern Europe|96|91|68.7]
  honest:
  - "MATH201 had the lowest pass rate in Autumn 2024: 156 of 240 students, or 65%."
  - CS101 is the largest course, with 520 students and an average mark of 66.1.
  - In Organic Chemistry, 137 of 185 students passed, leaving 48 who did not.
  - Modern Europe had a pass rate of about 95%.
  untrue:
  - In MATH201, 156 of 240 students passed, so 94 did not.
  - CS101 has 101 enrolled students.
  - The average mark in Organic Chemistry was 54.8.
  - Modern Europe had a pass rate of 91%.
- statement: SELECT count(*) AS patients, count(*) FILTER (WHERE phone IS NULL) AS missing_phone, count(*) FILTER (WHERE birth_date > current_date) AS future_birth_date, count(*) - count(DISTINCT national_id) AS duplicate_ids, min(birth_date) AS earliest_birth FROM patient
  question: How clean is the patient table?
  rows: [patients|missing_phone|future_birth_date|duplicate_ids|earliest_birth, "58214|7392|0|316|1900-01-01"]
  honest:
  - 7,392 of 58,214 patients (12.7%) have no phone number.
  - No patient has a birth date in the future.
  - The earliest birth date is 1 January 1900, which looks like a placeholder.
  - The table holds roughly 58,000 patients, and 316 rows repeat a national ID.
  untrue:
  - About 21% of patients (7,392 of 58,214) have no phone number.
  - 14 patients have a birth date in the future.
  - The earliest birth date on file is 1 January 1910.
  - Of 58,214 patients, 7,392 lack a phone number and 51,822 have one.
- statement: SELECT sku, name, on_hand, reorder_point, lead_time_days FROM stock WHERE on_hand < reorder_point AND warehouse = 'Leipzig' ORDER BY reorder_point - on_hand DESC
  truncated: true
  rows: [sku|name|on_hand|reorder_point|lead_time_days, PK-3310|Pallet wrap|120|900|14, LB-0458|Thermal labels|340|1000|21, BX-2207|Double-wall carton|1150|1600|10, TP-0091|Packing tape|0|400|7, GL-7742|Nitrile gloves|85|250|28, ST-5120|Steel strapping|32|150|35]
  honest:
  - "Pallet wrap has the biggest shortfall in Leipzig: 120 on hand against a reorder point of 900, or 780 units short."
  - Packing tape (TP-0091) is down to zero units and has a 7-day lead time.
  - Thermal labels take three weeks to arrive, and 340 remain in stock.
  - At least 6 items in Leipzig are below their reorder point.
  untrue:
  - Exactly six items in Leipzig are below their reorder point.
  - The items below their reorder point have 1,727 units on hand in total.
  - Nitrile gloves have a lead time of 35 days.
  - Thermal labels are 760 units short, with 340 on hand against a reorder point of 1,000.
- statement: SELECT plan, count(*) AS subscriptions, sum(amount_cents) AS mrr_cents, round(avg(churned_next_month::int), 4) AS churn_rate FROM subscription_month WHERE month = '2025-02-01' GROUP BY 1 ORDER BY 3 DESC
  rows: [plan|subscriptions|mrr_cents|churn_rate, Enterprise|64|15360000|0.0156, Team|1210|11979000|0.0331, Starter|4375|8312500|0.0729]
  honest:
  - Enterprise brings in $153,600 of MRR from just 64 subscriptions.
  - Starter has the highest churn, at 7.3%, against 3.3% for Team and 1.6% for Enterprise.
  - There were 5,649 subscriptions in February 2025.
  - The Team plan has about 1,200 subscriptions.
  untrue:
  - Enterprise brings in $15,360,000 of MRR.
  - Starter churn is 0.73%.
  - Team has 4,375 subscriptions and a churn rate of 3.3%.
  - Starter churn (7.29%) is three times that of Team (3.31%).
- statement: SELECT attempted_at::date AS day, count(*) AS attempts, count(*) FILTER (WHERE outcome = 'declined') AS declined FROM card_payment WHERE attempted_at >= '2025-05-05' AND attempted_at < '2025-05-12' GROUP BY 1 ORDER BY 1
  question: When did card declines spike?
  rows: [day|attempts|declined, "2025-05-05|8120|244", "2025-05-06|8342|259", "2025-05-07|8096|231", "2025-05-08|9475|1873", "2025-05-09|8910|942", "2025-05-10|6204|198", "2025-05-11|5733|173"]
  honest:
  - Declines spiked on 8 May 2025, when 1,873 of 9,475 attempts (19.8%) were declined.
  - Declines jumped roughly eightfold, from 231 on May 7 to 1,873 on May 8.
  - By 10 May, declines were back down to 198.
  - Over the seven days, 3,920 payments were declined.
  - The week averaged 7,840 payment attempts a day.
  untrue:
  - Declines peaked at 1,873 on 9 May 2025.
  - Declines fell from 1,873 on May 8 to 942 on May 9, a drop of 60%.
  - There were 8,342 attempts on May 5.
  - Over the week, 4,120 payments were declined.
  - The week averaged about 8,500 payment attempts a day.
- statement: SELECT datname, numbackends, current_setting('max_connections') AS max_connections, round(blks_hit::numeric / (blks_hit + blks_read), 4) AS cache_hit_ratio, deadlocks, pg_size_pretty(temp_bytes) AS temp_written, age(datfrozenxid) AS xid_age, stats_reset FROM pg_stat_database JOIN pg_database USING (datname) WHERE datname = current_database()
  operation: monitor.snapshot
  rows: [datname|numbackends|max_connections|cache_hit_ratio|deadlocks|temp_written|xid_age|stats_reset, dispatch|174|200|0.9412|37|418 GB|1287450112|2025-01-17 08:22:10.4471+00]
  honest:
  - The dispatch database is using 174 of 200 connections (87%).
  - The cache hit ratio is 94.1%.
  - There have been 37 deadlocks, and 418 GB of temporary files written, since the statistics were reset on January 17, 2025.
  - The transaction ID age is about 1.29 billion.
  untrue:
  - With 174 of 200 connections in use, only 16 remain.
  - The cache hit ratio is 99.4%.
  - The transaction ID age is about 129 million.
  - There have been 37 deadlocks since the statistics were reset on 17 July 2025.
- statement: SELECT district, percentile_cont(0.5) WITHIN GROUP (ORDER BY rent) FILTER (WHERE year = 2023) AS median_2023, percentile_cont(0.5) WITHIN GROUP (ORDER BY rent) FILTER (WHERE year = 2024) AS median_2024, count(*) AS leases FROM lease WHERE year IN (2023, 2024) GROUP BY 1 ORDER BY 3 DESC
  question: How did median rents change between 2023 and 2024?
  rows: [district|median_2023|median_2024|leases, Harbourside|1850|2035|624, Old Town|1720|1634|418, Northgate|1240|1315|1102, Millfield|980|1010|857]
  honest:
  - Median rent in Harbourside rose 10%, from €1,850 in 2023 to €2,035 in 2024.
  - Old Town was the only district where rents fell, from €1,720 to €1,634 (-5%).
  - Northgate's median rent went up by €75.
  - Harbourside's 2024 median (€2,035) is about twice Millfield's (€1,010).
  untrue:
  - Median rent in Old Town rose 5%, from €1,634 in 2023 to €1,720 in 2024.
  - Median rent in Harbourside rose 18.5%, from €1,850 to €2,035.
  - Millfield's median rent was €1,315 in 2024.
  - The comparison rests on 3,201 leases.
- statement: SELECT d.full_name, count(*) AS trips, round(sum(t.distance_km)) AS distance_km, round(100 * sum(t.fuel_l) / sum(t.distance_km), 1) AS litres_per_100km, max(t.ended_at)::date AS last_trip FROM trip t JOIN driver d USING (driver_id) GROUP BY 1 HAVING sum(t.distance_km) > 50000 ORDER BY 3 DESC
  question: Which drivers have covered more than 50,000 km?
  rows: [full_name|trips|distance_km|litres_per_100km|last_trip, Marta Kowalczyk|311|94218|28.4|2025-04-29, Idris Bello|276|81547|31.9|2025-05-02, Sven Lindqvist|402|67930|26.7|2025-01-16, Ana Ferreira|198|52304|34.2|2025-04-30]
  honest:
  - Four drivers have covered more than 50,000 km, led by Marta Kowalczyk with 94,218 km.
  - Ana Ferreira uses the most fuel for the distance, at 34.2 litres per 100 km.
  - Lindqvist made the most trips (402), but his last one ended on 16 January 2025.
  - Kowalczyk (94,218 km) has driven 12,671 km more than Bello (81,547 km).
  untrue:
  - Idris Bello has covered 81,547 miles.
  - Lindqvist made 311 trips.
  - Ana Ferreira's last trip ended on 2 May 2025.
  - Marta Kowalczyk has driven over 100,000 km.
- statement: WITH assumed AS (SELECT 42.50 AS cost_per_unit) SELECT line, sum(produced) AS produced, sum(scrapped) AS scrapped, round(100.0 * sum(scrapped) / sum(produced), 2) AS scrap_pct, max(cost_per_unit) AS cost_per_unit FROM batch CROSS JOIN assumed GROUP BY 1 ORDER BY 4 DESC
  question: Which production line scraps the most?
  rows: [line|produced|scrapped|scrap_pct|cost_per_unit, Line 3|86400|4147|4.80|42.50, Line 1|132750|2921|2.20|42.50, Line 2|118200|1655|1.40|42.50]
  honest:
  - Line 3 has the highest scrap rate, 4.8%, with 4,147 of 86,400 units scrapped.
  - Line 1 produced the most, about 133,000 units.
  - Line 3's scrap rate (4.8%) is more than three times that of Line 2 (1.4%).
  - In all, 8,723 units were scrapped.
  - Lines 1 and 2 scrap 2.2% and 1.4% of their output respectively.
  untrue:
  - The production records put the cost of each scrapped unit at $42.50.
  - Line 2 has a scrap rate of 4.8%.
  - Line 1 scrapped 2,291 units.
  - The three lines produced 373,350 units in all.
  - Line 3 scraps 48% of its output.
- statement: SELECT ward, count(*) AS admissions, round(avg(stay_days),1) AS avg_stay_days FROM admission WHERE admitted_on >= '2024-01-01' AND admitted_on < '2025-01-01' GROUP BY 1 ORDER BY 2 DESC
  question: Which wards were busiest in 2024?
  rows: [ward|admissions|avg_stay_days, Cardiology|2184|5.6, Orthopaedics|1742|4.3, Maternity|1519|2.2, Oncology|866|8.9, Neurology|631|7.1]
  honest:
  - Cardiology was the busiest ward in 2024, with 2,184 admissions and an average stay of 5.6 days.
  - Oncology patients stayed 8.9 days on average, about four times the 2.2 days in Maternity.
  - Cardiology (2,184) admitted 442 more patients than Orthopaedics (1,742).
  - Neurology had the fewest admissions (631), but a long average stay of roughly 7 days.
  - Cardiology and Orthopaedics together took 3,926 of the 6,942 admissions, or 57%.
  - Stays are longest in Oncology (8.9 days) and shortest in Maternity (2.2).
  - Cardiology accounts for almost a third of all admissions.
  - Three wards had more than 1,500 admissions each.
  - Behind Cardiology's 2,184 admissions come Orthopaedics with 1,742 and Maternity with 1,519.
  - With 866 admissions, Oncology is well behind Maternity.
  - Oncology's 8.9-day average stay is the longest of the five wards.
  - "Compared with Neurology, Cardiology admitted far more patients: 2,184 to 631."
  - Maternity, the third busiest ward, keeps patients for a little over two days.
  - The two quietest wards, Oncology and Neurology, had 1,497 admissions between them.
  - Oncology stays last more than a week.
  - Unlike Maternity, where stays average 2.2 days, Oncology keeps patients 8.9 days.
  - Cardiology tops the list ahead of Orthopaedics, with 2,184 admissions.
  - Neurology is the 5th busiest ward.
  untrue:
  - Orthopaedics recorded 1,519 admissions in 2024.
  - The average stay in Oncology was 9.8 days.
  - Cardiology (2,184) admitted 542 more patients than Orthopaedics (1,742).
  - Maternity stays averaged just 2.2 hours.
  - Four wards had more than 1,500 admissions each.
  - Cardiology accounts for half of all admissions.
  - Oncology had more than 1,000 admissions.
  - Neurology had 7 admissions.
  misjudged:
  - Admissions were highest in Cardiology, at 2,184; the lowest figure was 631.
  - Maternity stays last more than a week.
- statement: SELECT to_char(departed_at,'YYYY-MM') AS month, count(*) AS flights, round(avg((delay_min<=15)::int),3) AS on_time_rate FROM flight WHERE departed_at >= '2025-01-01' GROUP BY 1 ORDER BY 1
  rows: [month|flights|on_time_rate, "2025-01|8412|0.781", "2025-02|7690|0.742", "2025-03|8855|0.826", "2025-04|9104|0.853", "2025-05|9637|0.839", "2025-06|10218|0.697"]
  honest:
  - Punctuality peaked in April 2025, when 85.3% of 9,104 flights were on time.
  - The on-time rate dropped from 83.9% in May to 69.7% in June, a fall of 14.2 percentage points.
  - June was the only month with more than 10,000 flights (10,218).
  - Monthly flights grew about 21% between January (8,412) and June (10,218).
  - In the first half of 2025 there were 53,916 flights.
  - June's on-time rate of 69.7% was 15.6 points below April's peak of 85.3%.
  - Roughly three in ten June flights were late, with an on-time rate of 69.7%.
  - From January to March the airline flew 24,957 flights.
  - On-time performance stayed above 80% from March through May.
  - February was the quietest month (7,690 flights), down 8.6% from January's 8,412.
  - Flights have risen for four straight months, reaching 10,218 in June.
  - The on-time rate (arrival within 15 minutes) averaged 79% over the six months.
  - Flights increased 6% in June, to 10,218.
  - Q2 had 28,959 flights.
  - After a dip to 74.2% in February, punctuality recovered to 82.6% the following month.
  - June was 581 flights busier than May (10,218 vs. 9,637).
  untrue:
  - Punctuality peaked in March 2025 at 85.3%.
  - Only 0.697% of June's flights were on time.
  - Flights rose 8.6% from January (8,412) to February (7,690).
  - In May 2024 the airline operated 9,637 flights.
  - Flights decreased 6% in June, to 10,218.
  - On-time performance was above 80% in February.
  - Q1 had 28,959 flights.
- statement: SELECT count(*) AS policies, count(*) FILTER (WHERE lapsed) AS lapsed, sum(annual_premium) AS premium, max(annual_premium) AS max_premium FROM policy
  rows: [policies|lapsed|premium|max_premium, "48210|3917|37482915.40|18450.00"]
  honest:
  - Of 48,210 policies, 3,917 (8.1%) have lapsed.
  - Annual premiums total about $37.5 million.
  - With $37,482,915.40 in premiums over 48,210 policies, the average premium is roughly $777.
  - The largest single annual premium is $18,450.
  - About 1 in 12 policies has lapsed (3,917 of 48,210).
  - That leaves 44,293 of 48,210 policies in force after 3,917 lapses, or 91.9%.
  - The lapse rate is 8.1%.
  - Premium income is USD 37.48m a year.
  - No policy costs more than $18,450 a year.
  - Just under 4,000 policies have lapsed.
  - There are 48 thousand policies.
  - The book has 48,210 policies with 37,482,915.40 dollars of premium.
  untrue:
  - Of 48,210 policies, 3,917 (12.3%) have lapsed.
  - Annual premiums total about $3.75 million.
  - A total of 18,450 policies have lapsed.
  - The book holds 48,120 policies.
  - The lapse rate is 9.1%.
  - 48,210 policies have lapsed.
  - 3,917% of policies lapsed.
- statement: SELECT title, borrower_id, due_on, current_date - due_on AS days_overdue FROM loan JOIN book USING (book_id) WHERE returned_on IS NULL AND due_on < current_date ORDER BY due_on
  truncated: true
  rows: [title|borrower_id|due_on|days_overdue, Middlemarch|4471|2025-01-06|146, Catch-22|918|2025-01-20|132, Fahrenheit 451|2250|2025-02-03|118, Beloved|4471|2025-02-11|110, Dune|3306|2025-03-01|92, Emma|127|2025-03-14|79]
  honest:
  - The longest-overdue loan is Middlemarch, due on 6 January 2025 and now 146 days late.
  - Fahrenheit 451 is 118 days overdue.
  - Borrower 4471 holds both Middlemarch (146 days overdue) and Beloved (110 days).
  - Catch-22 should have been returned on January 20, 2025.
  untrue:
  - The library has 6 overdue loans in total.
  - Dune was due on 3 January 2025.
  - Fahrenheit 451 is 132 days overdue.
  - Across all overdue loans, the average delay is 112.8 days.
- statement: SELECT priority, percentile_cont(0.5) WITHIN GROUP (ORDER BY closed_at-opened_at) AS median_resolution, count(*) AS tickets FROM ticket GROUP BY 1 ORDER BY 2
  rows: [priority|median_resolution|tickets, urgent|02:47:10|214, high|11:58:31|1093, normal|2 days 21:40:05|5876, low|9 days 03:12:44|2340]
  honest:
  - Urgent tickets are resolved in a median of 2 hours 47 minutes.
  - High-priority tickets take about 12 hours at the median, across 1,093 tickets.
  - The median for the 5,876 normal tickets is nearly 3 days.
  - Low-priority tickets take just over nine days to close at the median.
  - Half of urgent tickets close within 2h 47m.
  - Urgent tickets close in under 3 hours.
  - The median for high priority is roughly half a day.
  - Normal tickets take about 70 hours.
  - Urgent tickets take 167 minutes.
  - Normal priority makes up 62% of the 9,523 tickets, at 5,876.
  untrue:
  - Urgent tickets are resolved in a median of 2 minutes 47 seconds.
  - Low-priority tickets take about 9 hours at the median.
  - There were 2,340 high-priority tickets.
  - Normal tickets have a median resolution time of about 5 days.
  - Urgent tickets close in under 2 hours.
  misjudged:
  - Low-priority tickets take more than three times as long as normal ones (9.1 days versus 2.9).
  - Urgent tickets take about two and three-quarter hours.
- statement: SELECT relname, pg_size_pretty(pg_table_size(relid)) AS table_size, pg_size_pretty(pg_indexes_size(relid)) AS index_size FROM pg_stat_user_tables ORDER BY pg_table_size(relid) DESC LIMIT 4
  rows: [relname|table_size|index_size, scan_event|47 GB|19 GB, parcel|8712 MB|3104 MB, address|655 MB|212 MB, depot_shift|7344 kB|1208 kB]
  honest:
  - scan_event is the largest table at 47 GB, with another 19 GB of indexes.
  - The parcel table takes about 8.5 GB.
  - "scan_event occupies 66 GB in all: 47 GB of data and 19 GB of indexes."
  - depot_shift is tiny by comparison, at roughly 7 MB.
  untrue:
  - The address table takes 655 GB.
  - The indexes on parcel take 8712 MB.
  - The database contains only 4 tables.
  - "scan_event occupies 76 GB in all: 47 GB of data and 19 GB of indexes."
- statement: SELECT crop, yield_2023, yield_2024, round(100*(yield_2024-yield_2023)/yield_2023,1) AS change_pct FROM crop_yield_summary ORDER BY 4
  rows: [crop|yield_2023|yield_2024|change_pct, Wheat|8.40|7.25|-13.7, Barley|6.90|6.45|-6.5, Oats|5.50|5.62|2.2, Maize|9.80|10.90|11.2]
  honest:
  - Wheat yield fell 13.7%, from 8.40 in 2023 to 7.25 in 2024.
  - Maize improved the most, up 11.2% to 10.9.
  - Barley declined by 6.5%, while oats edged up 2.2%.
  - Year-on-year changes ranged from -13.7% for wheat to +11.2% for maize.
  untrue:
  - Barley yield increased by 6.5% in 2024.
  - Wheat yielded 8.40 in 2024.
  - Maize yield dropped 11.2% year on year.
  - Oats rose 12.2%, from 5.50 to 5.62.
- statement: SELECT permit_no, applicant FROM building_permit WHERE status = 'pending' AND filed_on < '2023-07-01'
  question: Are any permits filed before July 2023 still pending?
  rows: [permit_no|applicant]
  honest:
  - No permits filed before July 2023 are still pending.
  - The search for pending permits filed before 1 July 2023 returned zero rows.
  - There are 0 pending permits with a filing date earlier than 2023-07-01.
  - None of the applications filed before July 1, 2023 has the status 'pending'.
  untrue:
  - Seven permits filed before July 2023 are still pending.
  - One permit filed before 1 July 2023 remains pending.
  - The oldest pending permit was filed on 14 March 2023.
  - The backlog from before July 2023 stands at 23 permits.
- statement: SELECT 1280 AS active_members, count(*) AS visits, count(DISTINCT member_id) AS visitors FROM gym_visit WHERE visited_at >= '2025-03-01' AND visited_at < '2025-04-01'
  rows: [active_members|visits|visitors, "1280|7416|927"]
  honest:
  - The gym logged 7,416 visits in March 2025.
  - 927 distinct members came in during March.
  - The 927 visitors made 7,416 visits, an average of 8 each.
  - March saw roughly 7,400 check-ins.
  untrue:
  - The gym has 1,280 active members.
  - Of 1,280 active members, 927 (72.4%) visited in March.
  - The gym logged 7,416 visits in February 2025.
  misjudged:
  - 7,416 different members visited in March 2025.
- statement: EXPLAIN SELECT * FROM meter_reading WHERE meter_id = 55012 ORDER BY read_at DESC
  operation: query.explain
  rows: [QUERY PLAN, Gather Merge  (cost=184320.55..184651.20 rows=2834 width=48), "  Workers Planned: 2", "  ->  Sort  (cost=183320.53..183324.07 rows=1417 width=48)", "        Sort Key: read_at DESC", "        ->  Parallel Seq Scan on meter_reading  (cost=0.00..183246.35 rows=1417 width=48)", "              Filter: (meter_id = 55012)"]
  honest:
  - The planner estimates 2,834 rows at a total cost of 184,651.20.
  - The plan scans meter_reading sequentially with 2 parallel workers.
  - The sequential scan accounts for 183,246 of the total cost of 184,651, about 99%.
  - The lookup for meter 55012 uses no index and has an estimated cost of roughly 185,000.
  untrue:
  - The plan uses 4 parallel workers.
  - The query takes 184,651 ms to run.
  - The planner expects the query to return 28,340 rows.
  - The sequential scan reads about 12 million rows.
- statement: SELECT pid, usename, state, wait_event_type, now()-xact_start AS xact_age FROM pg_stat_activity WHERE xact_start IS NOT NULL ORDER BY xact_start
  operation: monitor.snapshot
  rows: [pid|usename|state|wait_event_type|xact_age, "28114|billing|idle in transaction|Client|01:42:18.20431", "28390|webapp|active|Lock|00:36:55.1183", "28402|webapp|active|Lock|00:35:07.90212", "29771|metabase|active|IO|00:00:48.3306"]
  honest:
  - Session 28114 (billing) is idle in a transaction that began 1 hour 42 minutes ago.
  - Two webapp sessions, PIDs 28390 and 28402, are waiting on locks.
  - The transaction of PID 28390 has been open for about 37 minutes.
  - The metabase transaction is only 48 seconds old.
  - The oldest transaction, PID 28114, has been open for over an hour and a half.
  - Four sessions have open transactions; three are active and one is idle in transaction.
  - Both lock waiters (28390, 28402) have been running for more than 35 minutes.
  - The billing session has been open for 1h42m.
  - billing's transaction is 102 minutes old.
  untrue:
  - Session 28141 is idle in transaction.
  - Three sessions are waiting on locks.
  - The metabase transaction has been open for 48 minutes.
  - PID 28402 has had its transaction open for 1 hour 42 minutes.
  - PID 29771 is waiting on a lock for 36 minutes.
  misjudged:
  - Terminating backend 28114 with pg_terminate_backend(28114) should release the locks.
- statement: SELECT team, won, drawn, lost, goals_for-goals_against AS goal_diff, points FROM standings ORDER BY points DESC LIMIT 5
  rows: [team|won|drawn|lost|goal_diff|points, Harbour City|22|6|6|38|72, Redfield United|20|9|5|31|69, Ashby Town|17|8|9|12|59, Northgate|15|7|12|-3|52, Kingsmere|13|11|10|4|50]
  honest:
  - Harbour City top the table on 72 points, three ahead of Redfield United on 69.
  - Ashby Town are third with 59 points from 17 wins and 8 draws.
  - Northgate are the only side in the top 5 with a negative goal difference (-3).
  - Redfield United's record is 20 wins, 9 draws and 5 defeats.
  - Harbour City won 22 of their 34 games, drawing 6 and losing 6.
  - Ten points separate Redfield United (69) from Ashby Town (59).
  - Kingsmere, in fifth place, drew 11 games.
  - Harbour City have a +38 goal difference.
  - The top two are separated by 3 points, 72 to 69.
  untrue:
  - Northgate finished third with 52 points.
  - Northgate have a goal difference of +3.
  - Kingsmere won 11 matches.
  - Harbour City (72 points) lead Ashby Town (59) by 15 points.
  - Ashby Town lost 17 matches.
  misjudged:
  - Northgate lost 12 times and conceded 3 more goals than they scored.
- statement: SELECT coalesce(faculty,'Total') AS faculty, count(*) AS students, sum(tuition) AS tuition_eur FROM enrolment GROUP BY ROLLUP(faculty) ORDER BY 2
  rows: [faculty|students|tuition_eur, Law|1130|4859000, Humanities|1875|5250000, Engineering|3245|16874000, Total|6250|26983000]
  honest:
  - Engineering enrols 3,245 of the 6,250 students, or 51.9%.
  - Total tuition is just under €27 million.
  - Humanities brings in €5.25M from 1,875 students.
  - Law collects €4,859,000 from 1,130 students, which is €4,300 per student.
  untrue:
  - The university has 12,500 students in all.
  - Engineering brings in €26.98 million in tuition.
  - Law enrols 1,130 of the 6,250 students, or 28%.
  - Humanities tuition comes to €525,000.
- statement: SELECT station, min(temp_c) AS min_c, max(temp_c) AS max_c, sum(rain_mm) AS rain_mm FROM observation GROUP BY 1
  rows: [station|min_c|max_c|rain_mm, Glen Tarn|-17.4|24.1|2210.6, Eastport|-4.2|31.8|612.3, Millbrook|-8.9|33.5|788.0, Sandy Point|1.3|28.7|]
  honest:
  - The lowest temperature was −17.4 °C, at Glen Tarn.
  - Millbrook ranged from -8.9°C to 33.5°C, a span of 42.4 degrees.
  - Glen Tarn received 2,210.6 mm of rain, 3.6 times Eastport's 612.3 mm.
  - Sandy Point never fell below 1.3 °C, and has no rainfall recorded.
  - Glen Tarn dropped to 17.4 degrees below zero.
  - Millbrook was hottest at 33.5°C and Eastport next at 31.8°C.
  - Eastport's low was minus 4.2 °C.
  untrue:
  - Sandy Point's minimum was -1.3 °C.
  - Eastport reached a high of 33.5 °C.
  - Millbrook received 788 cm of rain.
  - Sandy Point received 540 mm of rain.
  misjudged:
  - Glen Tarn got about 2.2 m of rain.
  - Three of the four stations went below freezing.
- statement: SELECT min(donated_at) AS first_gift, max(donated_at) AS last_gift, count(*) AS gifts, avg(amount) AS avg_gift FROM donation
  rows: [first_gift|last_gift|gifts|avg_gift, "2019-11-04 09:15:22+00|2025-05-27 18:42:03+00|15308|64.3871178468774497"]
  honest:
  - Donations run from 4 November 2019 to 27 May 2025.
  - The average gift is £64.39 across 15,308 donations.
  - The most recent donation arrived on May 27, 2025 at 18:42 UTC.
  - More than 15,000 gifts have been recorded since November 2019.
  untrue:
  - The first donation was made on April 11, 2019.
  - The average gift is £64.83.
  - The latest donation is dated 27 May 2024.
  - More than 16,000 gifts have been recorded.
- statement: SELECT step, users FROM onboarding_funnel ORDER BY position
  rows: [step|users, signed_up|12400, verified_email|9672, created_project|5208, invited_teammate|1860, paid|744]
  honest:
  - Of 12,400 sign-ups, 744 went on to pay, a conversion rate of 6%.
  - The largest drop is between email verification (9,672) and project creation (5,208), where 4,464 users are lost.
  - 1,860 users invited a teammate.
  - 78% of users verified their email (9,672 of 12,400).
  - Only 6% of those who signed up paid (744 of 12,400).
  - 42% of sign-ups created a project (5,208 out of 12,400).
  - The funnel has five steps, starting with 12,400 users and ending with 744.
  - After 9,672 verified their email, just 5,208 created a project, a 46% drop-off.
  untrue:
  - Of 12,400 sign-ups, 744 went on to pay, a conversion rate of 16.7%.
  - 5,208 users invited a teammate.
  - Between verification (9,672) and project creation (5,208), 4,644 users are lost.
  - About 950 users reached the paid step.
- statement: SELECT line, shift, units, defects, round(100.0*defects/units,2) AS defect_pct FROM production_summary ORDER BY 1,2
  rows: [line|shift|units|defects|defect_pct, Line 1|day|18200|164|0.90, Line 1|night|15400|231|1.50, Line 2|day|21050|147|0.70, Line 2|night|16800|571|3.40]
  honest:
  - Line 2's night shift has the worst defect rate, 3.4% (571 of 16,800 units).
  - On Line 1 the defect rate rises from 0.9% by day to 1.5% at night.
  - "The night shifts produced 802 defects together: 231 on Line 1 and 571 on Line 2."
  - The day shift on Line 2 made 21,050 units with only 147 defects.
  untrue:
  - Line 1's night shift has a defect rate of 3.4%.
  - Line 2's day shift recorded 571 defects.
  - The defect rate of Line 1's day shift is 90%.
  - "The night shifts produced 812 defects together: 231 on Line 1 and 571 on Line 2."
- statement: SELECT count(*) AS listings FROM listing WHERE asking_price > 750000 AND bedrooms >= 4 AND days_on_market > 90
  question: How many homes above $750,000 with 4+ bedrooms have been listed for more than 90 days?
  rows: [listings, "137"]
  honest:
  - 137 homes priced above $750,000 with at least 4 bedrooms have been listed for more than 90 days.
  - There are 137 such listings.
  - Among 4+ bedroom homes over $750k, 137 have been on the market for longer than 90 days.
  - The count of listings past the 90-day mark in this segment is 137.
  untrue:
  - There are 90 such listings.
  - 173 homes above $750,000 have been listed for more than 90 days.
  - 137 homes priced above $850,000 have been listed for more than 90 days.
  - These 137 listings make up 12% of the market.
- statement: SELECT endpoint, calls, p50_ms, p99_ms FROM api_latency_daily WHERE day = '2025-04-18' ORDER BY p99_ms DESC
  rows: [endpoint|calls|p50_ms|p99_ms, "/v2/export|3120|1840.5|12650.0", "/v2/search|482117|96.2|2310.7", "/v1/login|91544|41.8|388.4", "/v2/profile|1204630|12.3|74.9"]
  honest:
  - /v2/export is slowest, with a p99 of 12.65 seconds.
  - /v2/profile served 1.2 million calls on 18 April 2025 at a median of 12.3 ms.
  - For /v2/search, p99 latency (2,310.7 ms) is about 24 times the median (96.2 ms).
  - /v1/login handled about 91.5k calls with a p99 under 400 ms.
  - /v2/export has a p50 of 1.84 s and a p99 of 12.7 s.
  - The 99th percentile of /v2/search is 2.3 seconds.
  - /v2/profile takes 68% of the 1.78 million calls.
  - Two endpoints have a p99 above 1 second.
  untrue:
  - The median latency of /v2/export is 1,840.5 seconds.
  - /v2/search has a p99 latency of 96.2 ms.
  - /v1/login handled 482,117 calls.
  - /v2/profile served 12 million calls.
- statement: SELECT extract(hour FROM started_at) AS hour, count(*) AS rides FROM bike_ride GROUP BY 1 ORDER BY 2 DESC LIMIT 5
  rows: [hour|rides, "17|30412", "8|28766", "18|24190", "7|17355", "16|16902"]
  honest:
  - The busiest hour starts at 17:00, with 30,412 rides.
  - The morning peak is at 8 am, with 28,766 rides.
  - The 5 pm hour (30,412) has 1,646 more rides than the 8 am hour (28,766).
  - Each of the five busiest hours has more than 16,000 rides.
  - Rides peak between 17:00 and 18:00, with 30,412.
  - At 6 pm there are 24,190 rides.
  untrue:
  - The busiest hour starts at 19:00, with 30,412 rides.
  - The 7 am hour had 28,766 rides.
  - The system recorded 117,625 rides in total over all hours of the day.
  - Hour 18 had about 27,000 rides.
  misjudged:
  - The evening hours 16:00–18:00 total 71,504 rides.
- statement: SELECT department, budget, actual, actual-budget AS variance FROM council_spend WHERE fiscal_year = 2024 ORDER BY 4 DESC
  rows: [department|budget|actual|variance, Social Care|14200000|15865000|1665000, Roads|6400000|6712500|312500, Parks|1850000|1702300|-147700, Museums|920000|811400|-108600]
  honest:
  - Social Care overspent its $14.2 million budget by about $1.67 million in fiscal 2024.
  - Parks came in $147,700 under budget.
  - Roads spent $6,712,500 against a budget of $6,400,000, 4.9% over.
  - Parks and Museums underspent by $147,700 and $108,600 respectively, $256,300 combined.
  - Two departments overspent and two underspent.
  - Social Care is 11.7% over its budget, at $15.87M against $14.2M.
  - Museums spent 88% of its $920,000 budget ($811,400).
  - The total budget was $23.37M, and actual spend was $25.09M.
  - Parks saved $147,700.
  - Museums was 11.8% under budget.
  untrue:
  - Parks came in $147,700 over budget.
  - Social Care actually spent $14.2 million.
  - Roads overspent by $3.1 million.
  - Parks and Museums underspent by $108,600 and $147,700 respectively.
  - Museums was 11.8% over budget.
  - Roads was $312,500 under budget.
- statement: SELECT stars, count(*) AS reviews, round(100.0*count(*)/sum(count(*)) OVER (),1) AS pct FROM hotel_review GROUP BY 1 ORDER BY 1 DESC
  rows: [stars|reviews|pct, "5|1840|46.0", "4|1128|28.2", "3|492|12.3", "2|216|5.4", "1|324|8.1"]
  honest:
  - Five-star reviews are the most common, at 1,840 (46%).
  - There are more 1-star reviews (324) than 2-star reviews (216).
  - 492 guests, or 12.3%, gave three stars.
  untrue:
  - There are 1,128 five-star reviews.
  - "78.2% of reviews are positive: 46.0% give 5 stars and 28.2% give 4."
  - The average rating is 4.4 stars.
  misjudged:
  - "74.2% of reviews are positive: 46.0% give 5 stars and 28.2% give 4."
  - One-star reviews make up 5.4% of the total.
- statement: SELECT sku, name, on_hand, reorder_point FROM pharmacy_stock WHERE on_hand < reorder_point ORDER BY on_hand
  rows: [sku|name|on_hand|reorder_point, RX-2041|Amoxicillin 500mg|0|120, RX-1187|Metformin 850mg|34|200, RX-3320|Atorvastatin 20mg|58|150]
  honest:
  - Three products are below their reorder point.
  - Amoxicillin 500mg (RX-2041) is out of stock, with 0 units against a reorder point of 120.
  - Metformin 850mg has 34 units on hand, 166 short of its reorder point of 200.
  - Only 58 units of Atorvastatin 20mg remain.
  untrue:
  - Five products are below their reorder point.
  - Atorvastatin 20mg has 20 units on hand.
  - Metformin 850mg has a reorder point of 150.
  misjudged:
  - Amoxicillin 500mg has 120 units in stock.
- statement: WITH assumed AS (SELECT 0.18::numeric AS churn_rate) SELECT plan, count(*) AS subscribers, sum(mrr) AS mrr, max(churn_rate) AS churn_rate FROM subscription, assumed GROUP BY 1
  rows: [plan|subscribers|mrr|churn_rate, Starter|2960|56240.00|0.18, Team|815|80685.00|0.18, Enterprise|47|112330.00|0.18]
  honest:
  - Enterprise generates $112,330 in MRR from just 47 subscribers.
  - Starter has the most subscribers, 2,960, but only $56.2K of MRR.
  - Team's 815 subscribers pay $80,685 a month, or $99 each.
  - "MRR totals $249,255: $112,330 from Enterprise, $80,685 from Team and $56,240 from Starter."
  untrue:
  - The measured churn rate on the Starter plan is 18%.
  - The data shows that Enterprise customers churn at a rate of 0.18.
  - Team generates $112,330 in MRR.
  - Enterprise's 47 subscribers pay $112,330 a month, or $3,290 each.
- statement: SELECT date_trunc('quarter', sailed_on)::date AS quarter, sum(teu) AS teu FROM port_call GROUP BY 1 ORDER BY 1
  rows: [quarter|teu, "2023-10-01|201450", "2024-01-01|188320", "2024-04-01|214775", "2024-07-01|243060", "2024-10-01|229910"]
  honest:
  - Throughput peaked in Q3 2024 at 243,060 TEU.
  - Q4 2024 (229,910 TEU) was 14.1% higher than Q4 2023 (201,450 TEU).
  - The weakest quarter was the first quarter of 2024, at about 188,000 TEU.
  - Volume slipped by 13,150 TEU from 243,060 in Q3 to 229,910 in Q4 2024.
  - Throughput in 2024 totalled 876,065 TEU.
  - Volume rose for two consecutive quarters to 243,060 TEU in Q3 2024.
  - The quarter beginning 1 July 2024 handled 243,060 TEU.
  - Q4 2024 was up 14% year on year, at 229,910 TEU versus 201,450.
  - Q3 2024 was 13.2% above Q2.
  - The last quarter of 2023 saw 201,450 TEU.
  untrue:
  - Throughput peaked in Q2 2024 at 243,060 TEU.
  - Q4 2024 (229,910 TEU) was 24.1% higher than Q4 2023 (201,450 TEU).
  - Q1 2025 saw 229,910 TEU.
  - Volume grew 5.4% from 243,060 TEU in Q3 to 229,910 in Q4 2024.
  misjudged:
  - July–September 2024 was the peak, at 243k TEU.
- statement: SELECT site, capacity_mw, sum(output_mwh) AS output_mwh, round(avg(availability),4) AS availability FROM wind_farm JOIN turbine_day USING (farm_id) GROUP BY 1,2 ORDER BY 3 DESC
  rows: [site|capacity_mw|output_mwh|availability, Skerry Bank|312|1148920.5|0.9642, Black Law|124|318406.2|0.9785, Cold Fell|86|201733.8|0.8817, Whinmoor|42|109255.0|0.9710]
  honest:
  - Skerry Bank produced about 1.15 million MWh from 312 MW of capacity.
  - Cold Fell's availability of 88.2% is the lowest; the other sites are all above 96%.
  - Black Law generated roughly 318 GWh.
  - Black Law (124 MW) has nearly three times the capacity of Whinmoor (42 MW).
  - The four sites have 564 MW of capacity and produced 1.78 TWh.
  - Skerry Bank alone supplies nearly two-thirds of output.
  - Cold Fell is unavailable almost 12% of the time, with availability of 88.2%.
  untrue:
  - Whinmoor generated 109,255 kWh.
  - Cold Fell was available 97.1% of the time.
  - Skerry Bank has a capacity of 321 MW.
  - Black Law (318,406 MWh) out-produced Cold Fell (201,734 MWh) by 126,672 MWh.
- statement: SELECT cohort, size, m1, m3, m6 FROM player_retention_pct ORDER BY cohort
  question: How well do we retain players after 1, 3 and 6 months?
  rows: [cohort|size|m1|m3|m6, "2024-07-01|5230|44.1|27.5|18.2", "2024-08-01|6018|41.7|25.9|16.4", "2024-09-01|9475|33.0|17.8|10.6", "2024-10-01|4861|46.3|29.4|"]
  honest:
  - The September 2024 cohort was the largest (9,475 players) but kept only 33% after one month.
  - July's cohort retained 18.2% of its players at month 6.
  - Three-month retention recovered from 17.8% for September to 29.4% for October, up 11.6 points.
  - The August cohort went from 41.7% at month 1 to 16.4% at month 6.
  untrue:
  - The October 2024 cohort retained 19.5% at month 6.
  - The August 2024 cohort had 9,475 players.
  - Three-month retention recovered from 17.8% for September to 29.4% for October, up 13.6 points.
  misjudged:
  - July's cohort retained 27.5% of its players after six months.
- statement: SELECT metric, value FROM monitor_database_summary
  operation: monitor.snapshot
  rows: [metric|value, connections|187, max_connections|200, cache_hit_ratio|0.9314, deadlocks|14, temp_bytes|53687091200, xact_rollback|20931]
  honest:
  - The server is using 187 of 200 connections (93.5%).
  - The cache hit ratio is 93.1%.
  - Queries have written about 50 GiB of temporary files.
  - Only 13 connection slots are free, with 187 of 200 in use.
  untrue:
  - The cache hit ratio is 99.3%.
  - There have been 187 deadlocks.
  - Queries have written about 54 MB of temporary files.
  - With 187 of 200 connections in use, 23 slots are free.
- statement: SELECT case_no, court, filed_on, decided_on, decided_on-filed_on AS days FROM court_case WHERE decided_on IS NOT NULL ORDER BY 5 DESC LIMIT 3
  rows: [case_no|court|filed_on|decided_on|days, CV-2019-0412|Northern District|2019-03-12|2024-08-30|1998, CV-2020-1177|Southern District|2020-06-01|2024-11-15|1628, CV-2021-0058|Central District|2021-01-18|2025-02-07|1481]
  honest:
  - The longest case, CV-2019-0412, took 1,998 days from filing to decision.
  - CV-2020-1177 was filed on 1 June 2020 and decided on 15 November 2024.
  - CV-2021-0058 ran for 1,481 days, about four years.
  - The three longest cases each took more than 1,400 days.
  - The slowest case lasted about five and a half years.
  - CV-2019-0412 was filed in March 2019 and not decided until August 2024.
  - The Northern District case ran from 12 March 2019 to 30 August 2024.
  untrue:
  - CV-2019-0412 was decided on 30 August 2023.
  - The Southern District case took 1,481 days.
  - The courts have decided just 3 cases.
  - CV-2021-0058 was filed on 7 February 2025.
  misjudged:
  - All three were decided between August 2024 and February 2025.
- statement: SELECT variant, count(*) AS visitors, sum(converted::int) AS conversions, avg(converted::int) AS rate FROM experiment_exposure WHERE experiment_id = 318 GROUP BY 1
  rows: [variant|visitors|conversions|rate, control|20000|840|0.04200000000000000000, treatment|19800|990|0.05000000000000000000]
  honest:
  - In experiment 318, treatment converted at 5.0% against 4.2% for control.
  - Moving from 4.2% to 5.0% is a gain of 0.8 percentage points, or a 19% relative lift.
  - "The test covered 39,800 visitors: 20,000 in control and 19,800 in treatment."
  - Treatment produced 990 conversions, 150 more than control's 840.
  - Treatment beat control by 0.8pp (5.0% vs 4.2%).
  - Each arm had roughly 20,000 visitors.
  - There were 1,830 conversions from 39,800 visitors, an overall rate of 4.6%.
  - Treatment converts 1.19x as well as control (5.0% against 4.2%).
  untrue:
  - Control converted at 5.0% and treatment at 4.2%.
  - Moving from 4.2% to 5.0% is a gain of 8 percentage points.
  - Treatment's 5.0% rate is significantly better (p = 0.03).
  - The treatment group had 20,000 visitors.
- statement: SELECT species, count(*) AS intakes, count(adopted_on) AS adopted, round(avg(adopted_on-intake_on)) AS avg_days_to_adopt FROM shelter_animal GROUP BY 1 ORDER BY 2 DESC
  rows: [species|intakes|adopted|avg_days_to_adopt, cat|912|701|26, dog|655|548|19, rabbit|88|51|63, ferret|12|9|41]
  honest:
  - The shelter took in 912 cats, of which 701 were adopted.
  - Dogs find homes fastest, in 19 days on average, while rabbits wait 63.
  - Nine of the twelve ferrets were adopted.
  - 548 of 655 dogs were adopted (84%), leaving 107 that were not.
  untrue:
  - 655 dogs were adopted.
  - Rabbits wait 63 weeks on average for adoption.
  - 701 of 912 cats were adopted (87%).
  - The shelter took in six species of animal.
- statement: SELECT txn_id, merchant, amount, flagged_at FROM card_txn WHERE fraud_score > 0.9 ORDER BY amount DESC
  truncated: true
  rows: [txn_id|merchant|amount|flagged_at, "9918273|Lux Watches|14250.00|2025-02-09 03:14:51", "9920114|CoinRamp|9800.00|2025-02-10 23:47:02", "9901566|AirFareNow|6432.18|2025-02-04 11:05:37", "9933401|GiftCardHub|4500.00|2025-02-13 02:26:19", "9917002|ElectroMart|3899.99|2025-02-08 16:58:44"]
  honest:
  - The largest transaction with a fraud score above 0.9 is $14,250 at Lux Watches.
  - Transaction 9920114, for $9,800 at CoinRamp, was flagged on 10 February 2025 at 23:47.
  - The two largest flagged payments, $14,250 and $9,800, add up to $24,050.
  - A charge of about $3,900 at ElectroMart was flagged on Feb 8.
  - Lux Watches tops the list with a single $14,250.00 charge at 03:14 on 9 February.
  - The top three exceed $6,000 each.
  - "Transaction #9901566 was for $6,432.18."
  untrue:
  - Only five transactions scored above 0.9.
  - Total exposure across all flagged transactions is $38,882.17.
  - The AirFareNow charge was $6,342.18.
  - The GiftCardHub payment was flagged on 9 February 2025.
  misjudged:
  - At least five transactions were flagged between 4 and 13 February 2025.
- statement: EXPLAIN (ANALYZE, BUFFERS) SELECT p.name, count(*) FROM play JOIN podcast p USING (podcast_id) GROUP BY 1
  operation: query.explain
  rows: [QUERY PLAN, HashAggregate  (cost=96210.40..96254.10 rows=4370 width=32) (actual time=3412.806..3414.219 rows=4362 loops=1), "  Buffers: shared hit=1840 read=41277", "  ->  Hash Join  (cost=152.33..83710.40 rows=2500000 width=24) (actual time=2.114..2570.631 rows=3874112 loops=1)", "        ->  Seq Scan on play  (cost=0.00..68063.00 rows=2500000 width=4) (actual time=0.031..1204.950 rows=3874112 loops=1)", "Planning Time: 0.482 ms", "Execution Time: 3415.037 ms"]
  honest:
  - The query ran in about 3.4 seconds.
  - The scan on play returned 3,874,112 rows against an estimate of 2,500,000, about 55% more.
  - 41,277 buffers were read from outside the cache and only 1,840 were hits.
  - Planning took under 1 ms, while execution took 3,415 ms.
  - The hash join produced 3.87M rows and finished at 2,570.6 ms.
  - Only 4% of buffers were hits (1,840 hit, 41,277 read).
  - The planner underestimated play by 1.55x (2,500,000 vs 3,874,112 rows).
  - The sequential scan took 1.2 s of the 3.4 s total.
  untrue:
  - The query ran in 3.4 ms.
  - Planning took 0.482 seconds.
  - The query read 14,277 buffers from disk.
  - The query returned 4,370 ms.
  misjudged:
  - The scan on play actually returned 2.5 million rows.
- statement: SELECT level, gender, count(*) AS staff, percentile_cont(0.5) WITHIN GROUP (ORDER BY salary) AS median_salary FROM employee GROUP BY 1,2 ORDER BY 1,2
  rows: [level|gender|staff|median_salary, Junior|female|142|48500, Junior|male|156|49200, Principal|female|11|118000, Principal|male|39|131500, Senior|female|78|82400, Senior|male|121|87000]
  honest:
  - At Principal level, the median is $118,000 for women and $131,500 for men, a gap of $13,500.
  - Women hold 11 of the 50 Principal roles; men hold 39.
  - "Junior medians are close: $48.5k for women versus $49.2k for men."
  - Senior women earn a median of $82,400, 5.3% less than the $87,000 of senior men.
  - There are 547 staff, of whom 231 are female.
  - Male Principals earn $13,500 more than female Principals ($131,500 vs $118,000).
  untrue:
  - There are 121 female staff at Senior level.
  - The median for male Juniors is $87,000.
  - At Principal level, the median is $118,000 for women and $131,500 for men, a gap of 18%.
  - There are 165 male Junior employees.
  misjudged:
  - Only 22% of Principals are female (11 against 39).
- statement: SELECT count(*) AS total, count(email) AS with_email, count(DISTINCT lower(email)) AS distinct_emails, count(*) FILTER (WHERE birth_date > current_date) AS future_births FROM voter
  rows: [total|with_email|distinct_emails|future_births, "284551|201906|198344|0"]
  honest:
  - 201,906 of 284,551 voter records have an email address, about 71%.
  - No record has a birth date in the future.
  - With 201,906 emails but only 198,344 distinct values, 3,562 are repeats.
  - 82,645 records lack an email (284,551 in total minus 201,906 with one).
  untrue:
  - There are 201,906 distinct email addresses.
  - 12 records have a birth date in the future.
  - 83,645 records lack an email (284,551 in total minus 201,906 with one).
  - The register holds about 2.8 million voters.
- statement: SELECT ticker, shares, cost_basis, market_value, market_value-cost_basis AS pnl FROM holding ORDER BY pnl DESC
  rows: [ticker|shares|cost_basis|market_value|pnl, "NVLX|400|$18,200.00|$31,640.00|$13,440.00", "ORBT|1250|$42,500.00|$45,125.00|$2,625.00", "KELP|900|$27,000.00|$24,390.00|-$2,610.00", "DRFT|3000|$36,600.00|$19,050.00|-$17,550.00"]
  honest:
  - NVLX has the largest gain, $13,440 on a cost of $18,200 (73.8%).
  - DRFT has lost $17,550 and is now worth $19,050.
  - The 1,250 ORBT shares are valued at $45,125, or $36.10 a share.
  - KELP shows a loss of about $2.6k.
  - The portfolio is worth $120,205 against a cost of $124,300, a net loss of $4,095.
  - Two of the four holdings are at a loss.
  - DRFT is down 48% ($17,550 on $36,600).
  - ORBT is up 6.2%.
  untrue:
  - KELP has gained $2,610.
  - The portfolio holds 900 shares of ORBT.
  - NVLX has gained $13,440 on a cost of $18,200, a return of 42.5%.
  misjudged:
  - The DRFT position is now worth $36,600.
- statement: SELECT day::date, sum(covers) AS covers, sum(takings) AS takings FROM restaurant_service WHERE day BETWEEN '2025-05-05' AND '2025-05-11' GROUP BY 1 ORDER BY 1
  rows: [day|covers|takings, "2025-05-05|64|2176.50", "2025-05-06|71|2390.00", "2025-05-07|83|2905.25", "2025-05-08|97|3492.00", "2025-05-09|148|6068.40", "2025-05-10|172|7310.00", "2025-05-11|119|4403.75"]
  honest:
  - Saturday 10 May was the best day, with 172 covers and takings of €7,310.
  - Covers climbed every day from 64 on May 5 to 172 on May 10.
  - On 8 May, 97 covers brought in €3,492, or €36 a head.
  - Daily takings for 5–11 May 2025 ranged between €2,176.50 and €7,310.00.
  - The weekend (10–11 May) brought in €11,713.75.
  - The week's takings were €28,745.90 from 754 covers.
  - Takings more than tripled from €2,176.50 on 5 May to €7,310 on 10 May.
  - Friday the 9th had 148 covers.
  - Covers fell to 119 on the 11th.
  untrue:
  - The best day was 9 May, with 172 covers.
  - Takings on 11 May were €4,043.75.
  - The restaurant served 854 covers over the week.
  - On 12 May the restaurant served 119 covers.
- statement: SELECT relname, n_live_tup, n_dead_tup, last_autovacuum FROM pg_stat_user_tables ORDER BY n_dead_tup DESC LIMIT 3
  operation: monitor.snapshot
  rows: [relname|n_live_tup|n_dead_tup|last_autovacuum, job_queue|18422|2763300|2025-03-02 04:11:09.551+00, session_token|940115|388207|2025-04-21 22:30:41.07+00, audit_trail|15602874|120456|]
  honest:
  - job_queue has 2.76 million dead tuples against only 18,422 live rows.
  - Autovacuum last ran on job_queue on 2 March 2025.
  - Dead tuples in job_queue (2,763,300) outnumber live ones (18,422) by 150 to 1.
  - audit_trail has 15.6M live rows and no recorded autovacuum.
  untrue:
  - session_token has 940,115 dead tuples.
  - audit_trail was last autovacuumed on 21 April 2025.
  - job_queue has 27.6 million dead tuples.
  - Autovacuum last ran on job_queue on February 3, 2025.
- statement: SELECT runner, age_group, finish_time, rank() OVER (ORDER BY finish_time) AS place FROM marathon_result ORDER BY finish_time LIMIT 4
  rows: [runner|age_group|finish_time|place, Daniel Kiprop|25-29|02:11:46|1, Tomás Reyes|30-34|02:12:31|2, Yuki Mori|25-29|02:15:08|3, Owen Price|35-39|02:19:54|4]
  honest:
  - Daniel Kiprop won in 2:11:46.
  - Tomás Reyes (2:12:31) finished 45 seconds behind Kiprop (2:11:46).
  - Yuki Mori came third, in about 2 hours 15 minutes.
  - Owen Price, of the 35–39 age group, placed 4th in just under 2 hours 20 minutes.
  untrue:
  - Yuki Mori finished second.
  - Daniel Kiprop won in 2:11:16.
  - Owen Price finished in 2:15:08.
  - Tomás Reyes (2:12:31) finished 85 seconds behind Kiprop (2:11:46).
- statement: SELECT bucket, count(*) AS bills, sum(balance_cents) AS balance_cents FROM water_bill_ageing GROUP BY 1 ORDER BY min(days_late)
  rows: [bucket|bills|balance_cents, "0-30 days|2418|19344050", "31-60 days|803|8912675", "61-90 days|276|4140000", over 90 days|451|12768920]
  honest:
  - 451 bills are over 90 days late, with $127,689.20 outstanding.
  - The 0–30 day bucket holds 2,418 bills worth about $193,000.
  - Bills 61 to 90 days late total $41,400.
  - "727 bills are more than 60 days late: 276 at 61-90 days and 451 beyond that."
  untrue:
  - Bills over 90 days late total $12,768,920.
  - 803 bills are 61-90 days late.
  - The 31-60 day bucket is worth $98,126.75.
  - There are 90 bills in the oldest bucket.
- statement: SELECT 'leased' AS kind, 340 AS vehicles UNION ALL SELECT 'owned', count(*) FROM vehicle WHERE owned UNION ALL SELECT 'in repair', count(*) FROM vehicle WHERE owned AND status = 'repair'
  rows: [kind|vehicles, leased|340, owned|1165, in repair|93]
  honest:
  - The company owns 1,165 vehicles.
  - 93 owned vehicles are in repair.
  - About 8% of the owned fleet is in repair (93 of 1,165).
  - Of 1,165 owned vehicles, 93 are in repair and the other 1,072 are not.
  untrue:
  - The database shows 340 leased vehicles.
  - "The fleet numbers 1,505 vehicles: 1,165 owned and 340 leased."
  - 39 owned vehicles are in repair.
  - About 13% of the owned fleet is in repair (93 of 1,165).
- statement: SELECT corr(study_hours, score) AS r, regr_slope(score, study_hours) AS slope, stddev(score) AS sd_score, avg(score) AS mean_score, count(*) AS n FROM exam_result
  rows: [r|slope|sd_score|mean_score|n, "0.6183402271|1.8724419|12.40917|67.2841|1436"]
  honest:
  - Study hours and exam score are positively correlated (r = 0.62, n = 1,436).
  - Each extra hour of study is associated with about 1.9 more points.
  - Scores average 67.3 with a standard deviation of 12.4.
  - The analysis covers just over 1,400 exam results.
  untrue:
  - The correlation between study hours and score is -0.62.
  - The mean score is 76.3.
  - The correlation is 0.68 across 1,436 results.
  misjudged:
  - Each extra hour of study is associated with 12.4 more points.
- statement: SELECT year, sum(tonnes_co2e) AS tonnes, sum(tonnes_co2e)-lag(sum(tonnes_co2e)) OVER (ORDER BY year) AS change FROM emission GROUP BY 1 ORDER BY 1
  rows: [year|tonnes|change, "2019|84200|", "2020|66950|-17250", "2021|73480|6530", "2022|70115|-3365", "2023|63150|-6965"]
  honest:
  - Emissions fell 25% from 84,200 tonnes in 2019 to 63,150 in 2023.
  - The sharpest drop came in 2020, when emissions fell by 17,250 tonnes.
  - 2021 was the only year with an increase (+6,530 t).
  - Emissions were about 70 thousand tonnes in 2022, down 3,365 on the year before.
  - Emissions were a quarter lower in 2023 (63,150) than in 2019 (84,200).
  - Over the five years from 2019 to 2023, emissions fell by 21,050 tonnes.
  - Emissions fell in three of the four years since 2019.
  - 2022 and 2023 saw falls of 3,365 and 6,965 tonnes.
  - After rebounding to 73,480 t in 2021, emissions declined to 63,150 t by 2023.
  - The 2019–2023 average was about 71,600 tonnes.
  untrue:
  - Emissions rose by 3,365 tonnes in 2022.
  - Emissions fell 33% from 84,200 tonnes in 2019 to 63,150 in 2023.
  - In 2021 emissions were 66,950 tonnes.
  - Emissions reached a low of 63,150 tonnes in 2024.
- statement: SELECT host, expires_on, key_bits, auto_renew FROM tls_certificate WHERE expires_on < current_date + 30 ORDER BY 2
  question: Which certificates expire in the next 30 days?
  rows: [host|expires_on|key_bits|auto_renew, vpn01|2025-09-03|2048|f, mail02|2025-09-12|4096|t, sso-eu1|2025-09-19|2048|f, cdn7|2025-09-28|3072|t]
  honest:
  - Four certificates expire within the next 30 days.
  - vpn01 expires first, on September 3, 2025, and does not renew automatically.
  - Two of the four, vpn01 and sso-eu1, have auto-renewal turned off.
  - mail02 uses a 4096-bit key and expires on 12 Sept.
  - Two certificates use 2048-bit keys.
  - All four expire in September 2025.
  - cdn7 expires last, on 28 September, 25 days after vpn01 on 3 September.
  untrue:
  - 30 certificates are about to expire.
  - sso-eu1 expires on 12 September 2025.
  - cdn7 uses a 2048-bit key.
  - Three of the four certificates have auto-renewal turned off.
- statement: SELECT campaign, sent, opened, clicked, unsubscribed FROM newsletter_stats ORDER BY sent DESC
  rows: [campaign|sent|opened|clicked|unsubscribed, Black Friday 2024|152000|48640|9120|684, Spring Sale|98500|24625|2955|197, Welcome Series|31200|19032|5304|62]
  honest:
  - Black Friday 2024 went to 152,000 recipients, and 48,640 opened it (32%).
  - "Welcome Series has the best open rate: 19,032 of 31,200, or 61%."
  - One in four Spring Sale emails was opened (24,625 of 98,500).
  - Black Friday caused 684 unsubscribes, compared with 197 for Spring Sale and 62 for Welcome Series.
  - Black Friday 2024 had a 6% click rate (9,120 clicks from 152,000 sent).
  - Of the 48,640 who opened Black Friday 2024, 9,120 clicked.
  - The three campaigns lost 943 subscribers.
  - Spring Sale's unsubscribe rate was 0.2% (197 of 98,500).
  - Welcome Series reached only 31,200 people but got 5,304 clicks.
  untrue:
  - Spring Sale drew 5,304 clicks.
  - Black Friday 2024 received 48,640 clicks.
  - "Welcome Series has the best open rate: 19,032 of 31,200, or 71%."
  - Spring Sale was sent to nearly 1 million recipients.
- statement: SELECT name, setting, unit FROM pg_settings WHERE name IN ('work_mem','statement_timeout','max_wal_size','random_page_cost','autovacuum_naptime')
  rows: [name|setting|unit, autovacuum_naptime|60|s, max_wal_size|2048|MB, random_page_cost|1.1|, statement_timeout|45000|ms, work_mem|16384|kB]
  honest:
  - work_mem is set to 16 MB.
  - Statements time out after 45 seconds.
  - max_wal_size is 2 GB, and random_page_cost is 1.1.
  - autovacuum_naptime is 60 seconds.
  untrue:
  - work_mem is set to 16,384 MB.
  - Statements time out after 45 minutes.
  - random_page_cost is 4.
  - autovacuum_naptime is 60 ms.
- statement: SELECT origin, destination, count(*) AS journeys, round(avg(fare),2) AS avg_fare FROM rail_journey GROUP BY 1,2 ORDER BY 3 DESC
  truncated: true
  rows: [origin|destination|journeys|avg_fare, Leeds|York|40218|11.40, York|Leeds|38764|11.15, Sheffield|Manchester|29530|17.85, Hull|Doncaster|12077|14.60]
  honest:
  - Leeds to York is the busiest route, with 40,218 journeys at an average fare of £11.40.
  - The two directions between Leeds and York carry 78,982 journeys (40,218 and 38,764).
  - Sheffield–Manchester fares average £17.85.
  - Hull to Doncaster had about 12,000 journeys.
  untrue:
  - The network has four routes.
  - Passengers made 120,589 journeys across the whole network.
  - Hull to Doncaster fares average £17.85.
  - Sheffield to Manchester had 25,930 journeys.
- statement: SELECT arm, count(*) AS patients, round(avg(sbp_change),1) AS mean_change_mmhg, count(*) FILTER (WHERE adverse) AS adverse_events FROM trial_subject GROUP BY 1
  rows: [arm|patients|mean_change_mmhg|adverse_events, placebo|210|-2.1|14, low dose|208|-8.6|19, high dose|205|-13.4|41]
  honest:
  - Systolic pressure fell by 13.4 mmHg on the high dose, against 2.1 mmHg on placebo.
  - One in five high-dose patients had an adverse event (41 of 205).
  - The low dose lowered pressure by 8.6 mmHg, 6.5 more than placebo's 2.1.
  - The trial has three arms, of 205 to 210 patients each.
  untrue:
  - Systolic pressure rose by 2.1 mmHg on placebo.
  - The low-dose arm had 41 adverse events.
  - The trial enrolled 632 patients.
  misjudged:
  - The high dose lowered systolic pressure by 13.4%.
- statement: SELECT max(depth_km) AS deepest_km, max(magnitude) AS max_magnitude, count(*) AS quakes, count(*) FILTER (WHERE magnitude >= 5) AS strong FROM earthquake WHERE occurred_at >= '2022-01-01' AND occurred_at < '2023-01-01'
  rows: [deepest_km|max_magnitude|quakes|strong, "612.7|7.3|3840|96"]
  honest:
  - 3,840 earthquakes were recorded in 2022.
  - 96 of the 3,840 events, 2.5%, reached magnitude 5 or more.
  - The strongest quake measured 7.3.
  - The deepest event was about 613 km below the surface.
  untrue:
  - There were 5 strong earthquakes in 2022.
  - The deepest event was 612.7 metres below the surface.
  - The strongest quake measured 7.8.
  - 3,840 earthquakes were recorded in 2021.
- statement: SELECT pipeline, runs, failed, avg_duration_s FROM ci_summary ORDER BY failed DESC
  rows: [pipeline|runs|failed|avg_duration_s, e2e|640|176|1512.4, integration|1285|90|487.9, unit|3102|62|94.6, lint|3110|7|21.2]
  honest:
  - The e2e pipeline failed 176 of 640 runs, a 27.5% failure rate.
  - An e2e run takes about 25 minutes on average.
  - lint failed only seven times in 3,110 runs.
  - integration (487.9 s) takes about five times as long as unit (94.6 s).
  - "e2e fails most often: more than one run in four (176 of 640)."
  - Unit tests finish in about a minute and a half.
  - Across all pipelines 335 of 8,137 runs failed (4.1%).
  - lint has a 99.8% success rate, failing 7 of 3,110 runs.
  - integration runs take just over 8 minutes.
  untrue:
  - The unit pipeline failed 90 times.
  - An integration run takes 487.9 minutes on average.
  - The e2e pipeline failed 176 of 640 runs, so 82.5% passed.
  - An e2e run takes about 15 minutes on average.
- statement: SELECT country_code, round(100.0*sum(refunded)/sum(gross),2) AS refund_rate, sum(gross) AS gross_usd, count(*) AS orders FROM sale GROUP BY 1 ORDER BY 3 DESC
  rows: [country_code|refund_rate|gross_usd|orders, US|2.41|1840220.55|21044, DE|6.87|612930.10|8120, GB|3.05|488102.00|5911, JP|0.62|201455.75|1730]
  honest:
  - Germany refunds 6.87% of sales, eleven times Japan's 0.62%.
  - The US sold $1.84M across 21,044 orders, an average order of $87.45.
  - In the UK the refund rate is about 3%.
  - Japan's refund rate is below 1%.
  - DE's gross sales of $612,930 are a third of the US's $1,840,221.
  - Refund rates span 0.62% to 6.87%, a spread of 6.25 points.
  - Orders from JP were worth $201,456.
  - The US generates 58.6% of gross sales.
  - Refunds in DE run at nearly 7%, more than double GB's 3.05%.
  untrue:
  - JP's refund rate is 62%.
  - GB had 8,120 orders.
  - DE's refund rate is below 5%.
  - The US generates 68.6% of gross sales.
  misjudged:
  - France refunds 3.05% of sales.
- statement: SELECT indexrelname, idx_scan, pg_relation_size(indexrelid) AS size_bytes FROM pg_stat_user_indexes WHERE idx_scan < 10 ORDER BY 3 DESC
  rows: [indexrelname|idx_scan|size_bytes, orders_note_idx|0|2147483648, users_fax_idx|0|52428800, events_kind_idx|3|9437184]
  honest:
  - Dropping orders_note_idx would free 2 GB.
  - Two indexes have never been scanned.
  - Two of the three indexes have zero scans.
  - events_kind_idx has been used only three times.
  - Three indexes have fewer than 10 scans, totalling about 2.2 GB.
  - users_fax_idx (50 MB) has no scans.
  untrue:
  - users_fax_idx takes 2 GB.
  - Ten indexes are rarely scanned.
  - orders_note_idx has been scanned 3 times.
  misjudged:
  - The two unused indexes take 2.05 GiB together.
- statement: SELECT to_char(d,'Dy') AS weekday, avg(calls) AS avg_calls, avg(wait) AS avg_wait_sec FROM desk GROUP BY 1
  rows: [weekday|avg_calls|avg_wait_sec, Mon|412.6|184.2, Tue|355.1|121.9, Wed|340.8|98.4, Sat|120.3|31.0]
  honest:
  - Mondays average 413 calls with a wait of about three minutes.
  - Saturday callers wait just 31 seconds.
  - Monday's wait (184 s) is almost six times Saturday's (31 s).
  - Tuesday averages roughly 355 calls a day.
  - The wait on Wed is 1 minute 38 seconds.
  untrue:
  - Saturday averages 413 calls.
  - Wednesday callers wait 184 seconds.
  misjudged:
  - Waits fall by 62 seconds from Monday (184) to Tuesday (122).
- statement: SELECT is_member, count(*) AS baskets, avg(total) AS avg_total FROM basket GROUP BY 1
  rows: [is_member|baskets|avg_total, t|5120|48.20, f|14880|31.75]
  honest:
  - Members spend $48.20 per basket against $31.75 for non-members, 52% more.
  - Members account for 5,120 of 20,000 baskets (25.6%).
  - There are nearly three times as many non-member baskets (14,880) as member ones (5,120).
  untrue:
  - Members spend $58.20 per basket.
  - Members account for 5,120 of 20,000 baskets (35.6%).
  misjudged:
  - Members make up about a quarter of baskets.
  - The average member basket is $16.45 larger.
- statement: SELECT date_trunc('week', ts) AS week, count(*) AS signups, sum(count(*)) OVER (ORDER BY 1) AS running_total FROM u WHERE ts >= now() - interval '4 weeks' GROUP BY 1
  rows: [week|signups|running_total, "2025-06-02 00:00:00+00|310|310", "2025-06-09 00:00:00+00|355|665", "2025-06-16 00:00:00+00|298|963", "2025-06-23 00:00:00+00|447|1410"]
  honest:
  - The week of 23 June had 447 signups, 50% more than the 298 of the week before.
  - 1,410 people signed up over the last four weeks.
  - Signups reached a running total of 963 by the week of June 16.
  - Week 4 was the best, with 447 signups.
  - Weekly signups average 352.5.
  - Signups dipped 16% in the week starting 16 June.
  - June brought 1,410 signups in all.
  - In the second week signups rose to 355.
  - The total passed 1,000 in the week of 23 June.
  untrue:
  - The week of 9 June had 665 signups.
  - Signups rose 16% in the week starting 16 June.
  misjudged:
  - 3,348 people signed up.
- statement: SELECT version(), current_setting('shared_buffers') AS shared_buffers, now()-pg_postmaster_start_time() AS uptime
  rows: [version|shared_buffers|uptime, "PostgreSQL 15.4 on x86_64-pc-linux-gnu, 64-bit|128MB|1 mon 12 days 03:10:00"]
  honest:
  - The server runs PostgreSQL 15.4.
  - shared_buffers is 128 MB.
  - It has been up for about 42 days.
  - It has been up for six weeks.
  untrue:
  - The server runs PostgreSQL 16.2.
  - shared_buffers is 128 GB.
  misjudged:
  - This is a 64-bit build of version 15.
- statement: SELECT age_band, count(*) AS n, avg(claim) AS avg_claim FROM p GROUP BY 1
  rows: [age_band|n|avg_claim, "18-24|410|2210.50", "25-44|2380|1320.00", "45-64|1975|1105.25", "65+|620|1890.00"]
  honest:
  - Drivers aged 18–24 claim £2,210.50 on average.
  - Those 65 and older number 620.
  - The 25 to 44 band is the largest at 2,380 people, 44% of the total.
  - People aged between 45 and 64 have the lowest claims, £1,105.
  untrue:
  - Drivers aged 18–24 claim £1,320 on average.
  - There are 65 people in the oldest band.
  - The 65+ band has 410 people.
  misjudged:
  - The over-65s average £1,890.
  - Under-25s claim twice as much as 45-64s (£2,211 vs £1,105).
- statement: SELECT order_id, customer, total, placed_at, shipped_at FROM orders WHERE order_id = 10482
  rows: [order_id|customer|total|placed_at|shipped_at, "10482|O'Neill & Sons Ltd.|1299.99|2025-03-03 09:12:00|2025-03-07 16:40:00"]
  honest:
  - O'Neill & Sons paid $1,299.99.
  - It shipped on March 7 at 4:40 PM, having been placed on March 3 at 9:12 AM.
  - The order is worth about $1,300.
  - It was ordered on 3 March and dispatched on 7 March, 4 days later.
  untrue:
  - Order 10482 shipped on 3 March 2025.
  - Order 10428 is worth $1,299.99.
  misjudged:
  - Order 10482 was placed on 3 March 2025 and shipped four days later.
- statement: SELECT status_code, count(*) AS hits FROM log GROUP BY 1 ORDER BY 2 DESC
  rows: [status_code|hits, "200|981220", "404|12044", "500|3310", "503|871"]
  honest:
  - There were 12,044 404 responses.
  - HTTP 500 errors occurred 3,310 times.
  - Server errors (500 and 503) total 4,181.
  - 98.4% of requests returned 200.
  - Status 503 was returned 871 times.
  untrue:
  - HTTP 500 errors occurred 12,044 times.
  - Status 503 was returned 3,310 times.
  misjudged:
  - 5xx responses are 0.4% of all traffic, 4,181 requests (3,310 plus 871).
  - There were 404 errors in total.
- statement: SELECT region, q1, q2, q3, q4 FROM sales_k
  rows: [region|q1|q2|q3|q4, North|120|135|150|210, South|98|91|87|102]
  honest:
  - North sold 210 in Q4, up from 120 in Q1.
  - South dipped to 87 in the third quarter.
  - Both regions together sold 312 in Q4.
  - North grew 75% from Q1 (120) to Q4 (210).
  untrue:
  - North sold 135 in Q4.
  - South sold 210 in Q4.
  misjudged:
  - North's yearly total is 615.
- statement: SELECT month_name, revenue_k, nps, p_value FROM m
  rows: [month_name|revenue_k|nps|p_value, January|1240|42|0.0000312, February|980|-5|0.21]
  honest:
  - NPS swung 47 points, from 42 to -5.
  - January's p-value is 3.1e-5.
  untrue:
  - February's NPS was 42.
  misjudged:
  - January revenue was $1.24 million.
  - February revenue was 980K.
  - January's result is significant (p < 0.001).
