"""Guesses from its name alone whether a column holds personal data."""

import re

from assay_sql.hiding import snake_case

# The telling words must end the name: `email` holds an address, and `email_verified` does not.
_PERSONAL = re.compile(
    r"""
    (?!(?:is|has|use|show|allow|send|num|count)_)
    (?:.*_)?
    (?: e_?mail | (?:tele|cell|mobile)?_?phone | mobile | fax
      | (?:first|last|middle|full|given|family|maiden|sur|fore)_?name
      | (?<!mac_)(?<!memory_)(?<!contract_)address(?:_line)? | street | post(?:al)?_?code | zip(?:_?code)?
      | dob | birth_?(?:date|day) | date_of_birth | gender | sex | ethnicity | religion | nationality
      | ssn | social_security | national_id | tax_id | passport | drivers?_licen[cs]e
      | iban | bank_account | credit_card | card(?=_n) | cvv | salary | diagnosis | ip(?:_addr)? )
    (?:_(?:number|num|no))?
    """,
    re.VERBOSE,
)
# Tables in which a bare `name` is a person's.
_PEOPLE = re.compile(r"(?:.*_)?(?:user|customer|client|employee|staff|person|people|patient|member|student|contact)s?")


def looks_personal(table: str, column: str) -> bool:
    words = snake_case(column)
    return bool(_PEOPLE.fullmatch(snake_case(table)) if words == "name" else _PERSONAL.fullmatch(words))
