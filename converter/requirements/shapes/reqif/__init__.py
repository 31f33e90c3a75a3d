"""ReqIF, the exchange format of requirements tools.

archive.py: the XML files → content.py: their objects → roles.py: what each value is → excerpts.py
"""
