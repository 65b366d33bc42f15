-- Times are seconds since 1970. Grades are Font steps.

CREATE TABLE clubs (
    guild_id INTEGER PRIMARY KEY,
    removed_at REAL
) STRICT;

-- user_id 0 is the club itself.
CREATE TABLE walls (
    guild_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    board TEXT NOT NULL,
    size INTEGER NOT NULL,
    sets TEXT NOT NULL,
    angle INTEGER NOT NULL,
    fixed INTEGER NOT NULL,
    position INTEGER NOT NULL,
    PRIMARY KEY (guild_id, user_id, board)
) STRICT, WITHOUT ROWID;

CREATE TABLE scales (
    guild_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    scale TEXT NOT NULL,
    PRIMARY KEY (guild_id, user_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE calibrations (
    guild_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    board TEXT NOT NULL,
    steps REAL NOT NULL,
    PRIMARY KEY (guild_id, board)
) STRICT, WITHOUT ROWID;

CREATE TABLE climbs (
    id INTEGER PRIMARY KEY,
    board TEXT NOT NULL,
    angle INTEGER NOT NULL,
    frames TEXT NOT NULL,
    UNIQUE (board, angle, frames)
) STRICT;

CREATE TABLE posts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    channel_id INTEGER NOT NULL,
    message_id INTEGER UNIQUE,  -- NULL until a daily climb is sent
    climb_id INTEGER NOT NULL REFERENCES climbs,
    fingerprint INTEGER NOT NULL,
    size INTEGER NOT NULL,
    sets TEXT NOT NULL,
    name TEXT NOT NULL,
    shown REAL NOT NULL,
    grader_version TEXT NOT NULL,
    model TEXT,
    model_version TEXT,
    asked REAL,
    recipe TEXT,  -- JSON: the options and seed that made the climb
    lead TEXT NOT NULL DEFAULT '',  -- the message's text above any consensus
    consensus TEXT NOT NULL DEFAULT '',
    created_at REAL NOT NULL,
    deleted INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX posts_by_guild ON posts (guild_id, climb_id);
CREATE INDEX posts_by_fingerprint ON posts (guild_id, fingerprint);
CREATE INDEX posts_by_climb ON posts (climb_id);
CREATE INDEX posts_by_time ON posts (created_at);

-- One row per reaction as Discord has it, so that removing one variant keeps the others.
CREATE TABLE reactions (
    post_id INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    emoji TEXT NOT NULL,
    burst INTEGER NOT NULL,
    kind INTEGER NOT NULL,  -- 1 like, 2 dislike, 4 soft, 8 fair, 16 stiff, 32 sent
    created_at REAL NOT NULL,
    PRIMARY KEY (post_id, user_id, emoji, burst)
) STRICT, WITHOUT ROWID;
CREATE INDEX reactions_by_user ON reactions (user_id);

CREATE TABLE felt_grades (
    post_id INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    user_id INTEGER NOT NULL,
    grade REAL NOT NULL,
    created_at REAL NOT NULL,
    PRIMARY KEY (post_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX felt_grades_by_user ON felt_grades (user_id);

-- Keeps reconciliation from bringing erased votes back. Dropped once it can no longer.
CREATE TABLE erasures (
    user_id INTEGER PRIMARY KEY,
    erased_at REAL NOT NULL
) STRICT;

CREATE TABLE schedules (
    guild_id INTEGER PRIMARY KEY REFERENCES clubs ON DELETE CASCADE,
    channel_id INTEGER NOT NULL,
    minute INTEGER NOT NULL,  -- of the local day
    zone TEXT NOT NULL,
    weekdays INTEGER NOT NULL,  -- bit 0 is Monday
    easiest INTEGER NOT NULL,
    hardest INTEGER NOT NULL,
    ladder INTEGER NOT NULL,
    classics INTEGER NOT NULL,
    role_id INTEGER,
    thread INTEGER NOT NULL,
    recap INTEGER NOT NULL,
    paused INTEGER NOT NULL,
    problem TEXT NOT NULL
) STRICT;

-- One row per scheduled message. It is written before the message is sent.
CREATE TABLE deliveries (
    guild_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    day TEXT NOT NULL,  -- the local date
    slot INTEGER NOT NULL,  -- the place in the ladder, or -1 for the weekly recap
    post_id INTEGER REFERENCES posts ON DELETE CASCADE,
    channel_id INTEGER NOT NULL,
    tried_at REAL,  -- from then on, Discord may have the message
    message_id INTEGER,
    finished INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (day, guild_id, slot)
) STRICT, WITHOUT ROWID;
CREATE INDEX deliveries_by_guild ON deliveries (guild_id);
CREATE INDEX deliveries_by_post ON deliveries (post_id);
