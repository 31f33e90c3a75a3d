-- Users' preferences as XML in a column, and the themes' new names. `make demo` turns this into preferences.db.

DROP TABLE IF EXISTS preferences;
CREATE TABLE preferences (
    preferences_id INTEGER PRIMARY KEY,
    username TEXT NOT NULL UNIQUE,
    preferences_xml TEXT
);
INSERT INTO preferences VALUES
    (1, 'user1', '<preferences><theme>modern</theme><color>reds</color></preferences>'),
    (2, 'user2', '<preferences><theme>classic</theme><color>blues</color><pageSize>50</pageSize></preferences>'),
    (3, 'user3', '<?xml version="1.0" encoding="UTF-8"?>
<preferences>
  <!-- modern since the relaunch -->
  <theme><![CDATA[ modern ]]></theme>
  <color>greens</color>
  <feedToken>not-for-the-graph</feedToken>
</preferences>'),
    (4, 'user4', '<preferences xmlns="urn:example:preferences"><theme>plain</theme><color>reds</color></preferences>'),
    (5, 'user5', '<preferences><theme>classic</theme><option name="language" value="de"/></preferences>'),
    (6, 'user6', NULL);

DROP TABLE IF EXISTS preferences_update;
CREATE TABLE preferences_update (old_theme TEXT PRIMARY KEY, new_theme TEXT NOT NULL);
INSERT INTO preferences_update VALUES ('modern', 'modern1'), ('classic', 'classic1');
