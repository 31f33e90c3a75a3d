"""The peer: one UPDATE for each changed row, and one commit at the end. No journal, no check for races."""

import sys
from urllib.parse import urlsplit

import pymysql
from lxml import etree

url = urlsplit(sys.argv[1])
connection = pymysql.connect(
    host=url.hostname, port=url.port, user=url.username, password=url.password, database=url.path[1:]
)
cursor = connection.cursor()
cursor.execute("SELECT old, new FROM preferences_update")
new_themes = dict(cursor.fetchall())
cursor.execute("SELECT preferences_id, preferences_xml FROM preferences")
for key, text in cursor.fetchall():
    root = etree.fromstring(text.encode())
    themes = [theme for theme in root.xpath("/preferences/theme") if theme.text in new_themes]
    for theme in themes:
        theme.text = new_themes[theme.text]
    if themes:
        cursor.execute(
            "UPDATE preferences SET preferences_xml = %s WHERE preferences_id = %s",
            (etree.tostring(root, encoding="unicode"), key),
        )
connection.commit()
