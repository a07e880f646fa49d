# Model-written and model-labelled. The rules were developed on these, so every one must be judged rightly.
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
