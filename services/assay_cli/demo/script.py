"""The demo's model. Its moves are fixed; the names and figures in its report come from what the tools return."""

from assay.testing import Answer, Request

QUESTION = "Which country brings in the most revenue?"

_ONLY_SCRIPTED = (
    f'The demo\'s model is a script, and it knows one question: "{QUESTION}" Set a real model to ask anything else.'
)
# A plausible guess, but orders have no total.
_DRAFT = """\
SELECT c.country, sum(o.total) AS revenue
FROM orders o
JOIN customers c ON c.id = o.customer_id
GROUP BY c.country"""
_REPAIRED = """\
SELECT c.country, round(sum(i.quantity * i.unit_price), 2) AS revenue, count(DISTINCT o.id) AS orders
FROM order_items i
JOIN orders o ON o.id = i.order_id
JOIN customers c ON c.id = o.customer_id
WHERE o.status = 'delivered'
GROUP BY c.country
ORDER BY revenue DESC"""
_ASSUMPTION = "Revenue is quantity times unit price, over delivered orders only."


def answer(request: Request) -> Answer:
    known = _is_the_question(request)
    if not request.tools:
        return f"```sql\n{_REPAIRED}\n```\n{_ASSUMPTION}" if known else f"MISSING: {_ONLY_SCRIPTED}"
    if not known:
        return _give_up(_ONLY_SCRIPTED)
    match request.turn, list(request.evidence):
        case 1, _:
            return [("query_read", {"statement": _DRAFT})]
        case 2, _:
            return [("schema_describe", {"names": ["orders", "order_items"]})]
        case 3, _:
            return [("query_read", {"statement": _REPAIRED})]
        case 4, [evidence]:
            chart = {"evidence": evidence, "title": "Revenue by country", "mark": "bar", "x": "country", "y": "revenue"}
            return [("artifact_chart", chart)]
        case 5, [evidence]:
            return _report(evidence, request.evidence[evidence])
    return _give_up("The demo's model is a script, and this run has gone a way that the script does not cover.")


def _is_the_question(request: Request) -> bool:
    """The run's own question ends the opening message. Earlier questions come before it."""
    opening: str = request.messages[1]["content"]
    return opening.lower().rstrip("?. ").endswith(f"question: {QUESTION.lower().rstrip('?')}")


def _report(evidence: str, rows: list[dict[str, str | None]]) -> Answer:
    first, second = ({**row, "revenue": f"{float(row['revenue'] or 0):,.2f}"} for row in rows[:2])
    texts = [
        "{country} brings in the most revenue: {revenue} from {orders} orders.".format_map(first),
        "{country} comes next, with {revenue} from {orders} orders.".format_map(second),
    ]
    claims = [{"text": text, "evidence": [evidence]} for text in texts]
    return [("report_compose", {"claims": claims, "assumptions": [_ASSUMPTION]})]


def _give_up(reason: str) -> Answer:
    return [("report_compose", {"claims": [], "unanswerable": reason})]
