"""What an answer states, and Theorem 1 of Pradelski and Young. Standard library only; it searches nothing."""
