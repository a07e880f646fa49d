"""Who is calling, and what the rules let them do."""
