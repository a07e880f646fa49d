"""The audit records: how they are chained, stored, read and checked."""
