"""Pictures, with matplotlib. They illustrate an answer, and prove nothing."""
