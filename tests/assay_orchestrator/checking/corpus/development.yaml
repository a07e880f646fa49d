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
