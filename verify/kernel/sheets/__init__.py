"""Version 1 of the format `eqverify/table`: what a table asks and what its files say, for maker and checker alike.

Stored tables are compared with this text for text, so it uses nothing of `display`. Other wording is a new version.
"""
