"""The teaching page, which follows one fit step by step."""
