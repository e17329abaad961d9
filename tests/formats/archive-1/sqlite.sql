BEGIN TRANSACTION;
CREATE TABLE sevens_apps (
	app TEXT NOT NULL, 
	last_seq BIGINT NOT NULL, 
	PRIMARY KEY (app)
);
INSERT INTO "sevens_apps" VALUES('chat',2);
CREATE TABLE sevens_erasures (
	user_key TEXT NOT NULL, 
	app TEXT NOT NULL, 
	erased_at BIGINT NOT NULL, 
	PRIMARY KEY (user_key)
)
 WITHOUT ROWID

;
INSERT INTO "sevens_erasures" VALUES('e0a2407a583812bc63fe1af8c8b0edf3','chat',1798870906261);
CREATE TABLE sevens_mentions (
	user_key TEXT NOT NULL, 
	seq BIGINT NOT NULL, 
	has_played BOOLEAN NOT NULL, 
	PRIMARY KEY (user_key, seq)
)
 WITHOUT ROWID

;
INSERT INTO "sevens_mentions" VALUES('34ed169630cac69f0027d4cf9c5b66d9',1,1);
INSERT INTO "sevens_mentions" VALUES('34ed169630cac69f0027d4cf9c5b66d9',2,1);
INSERT INTO "sevens_mentions" VALUES('9121a05fcbf599cab2350ea2e9b8304f',1,1);
INSERT INTO "sevens_mentions" VALUES('9121a05fcbf599cab2350ea2e9b8304f',2,1);
CREATE TABLE sevens_ratings (
	user_key TEXT NOT NULL, 
	leaderboard TEXT NOT NULL, 
	app TEXT NOT NULL, 
	mu DOUBLE NOT NULL, 
	sigma DOUBLE NOT NULL, 
	score INTEGER NOT NULL, 
	games BIGINT NOT NULL, 
	wins BIGINT NOT NULL, 
	PRIMARY KEY (user_key, leaderboard)
)
 WITHOUT ROWID

;
INSERT INTO "sevens_ratings" VALUES('34ed169630cac69f0027d4cf9c5b66d9','spring','chat',2.83895275692946640333e+01,8.23335626078778837211e+00,369,2,2);
INSERT INTO "sevens_ratings" VALUES('9121a05fcbf599cab2350ea2e9b8304f','spring','chat',2.25393603765675436538e+01,8.19713302150424816261e+00,-205,2,0);
CREATE TABLE sevens_results (
	app TEXT NOT NULL, 
	seq BIGINT NOT NULL, 
	game_id TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	tag TEXT, 
	leaderboard TEXT, 
	result TEXT NOT NULL, 
	record TEXT NOT NULL, 
	names TEXT NOT NULL, 
	skills TEXT NOT NULL, 
	PRIMARY KEY (app, seq)
);
INSERT INTO "sevens_results" VALUES('chat',1,'a9LCdw2YT2igDJNGRSENQ5',1798870904298,'room-9','spring','{"seq":1,"game_id":"a9LCdw2YT2igDJNGRSENQ5","tag":"room-9","leaderboard":"spring","metadata":{"a":"é"},"rules":{"hands_to_win":1,"leftover_points":"none","opening_card":"7D","voluntary_passes":0,"hands_to_play":null,"points_limit":null},"created_at":"2027-01-02T06:21:44Z","finished_at":"2027-01-02T06:21:44.375Z","winner":0,"ended_by":"resignation","players":[{"seat":0,"user_id":"north","name":"NORTH","bot":null,"won":true,"left":false,"hands_won":0,"points":0,"missed_turns":0},{"seat":1,"user_id":"south","name":"SOUTH","bot":null,"won":false,"left":true,"hands_won":0,"points":0,"missed_turns":0},{"seat":1,"user_id":null,"name":null,"bot":"heuristic","won":false,"left":false,"hands_won":0,"points":0,"missed_turns":0},{"seat":2,"user_id":null,"name":null,"bot":null,"won":false,"left":true,"hands_won":0,"points":0,"missed_turns":0}]}','{"format":3,"id":"a9LCdw2YT2igDJNGRSENQ5","rules":{"hands_to_win":1,"leftover_points":"none","opening_card":"7D","voluntary_passes":0},"seats":[{"name":"NORTH","bot":null,"open":false,"missed_turns":0,"resigned":false},{"name":"SOUTH","bot":null,"open":false,"missed_turns":0,"resigned":true},{"name":null,"bot":null,"open":false,"missed_turns":0,"resigned":true}],"seed":"8f4c4f6baabb7bf9f7da0e2376061efd","winner":0,"ended_by":"resignation","hands":[{"dealer":0,"stacked":false,"cards":[["7C","JC","4D","9D","QD","2H","4H","5H","6H","7H","8H","JH","KH","AS","5S","9S","KS"],["AC","8C","9C","2D","3D","5D","6D","8D","AH","3H","10H","QH","2S","4S","6S","8S","10S","QS"],["2C","3C","4C","5C","6C","10C","QC","KC","AD","7D","10D","JD","KD","9H","3S","7S","JS"]],"moves":[],"winner":null,"points":[0,0,0]}]}','{"34ed169630cac69f0027d4cf9c5b66d9":["NORTH"],"9121a05fcbf599cab2350ea2e9b8304f":["SOUTH"]}','{"9121a05fcbf599cab2350ea2e9b8304f":[24.085150698991427,8.26316848071117],"34ed169630cac69f0027d4cf9c5b66d9":[26.829698602017146,8.3006099234615]}');
INSERT INTO "sevens_results" VALUES('chat',2,'ByKuodbIn8eXyznINqyVd3',1798870904600,NULL,'spring','{"seq":2,"game_id":"ByKuodbIn8eXyznINqyVd3","tag":null,"leaderboard":"spring","metadata":{},"rules":{"hands_to_win":1,"leftover_points":"none","opening_card":"7D","voluntary_passes":0,"hands_to_play":null,"points_limit":null},"created_at":"2027-01-02T06:21:44Z","finished_at":"2027-01-02T06:21:45.996Z","winner":1,"ended_by":"play","players":[{"seat":0,"user_id":"south","name":"Süd","bot":null,"won":false,"left":false,"hands_won":0,"points":0,"missed_turns":0},{"seat":1,"user_id":"north","name":"NORTH","bot":null,"won":true,"left":false,"hands_won":1,"points":0,"missed_turns":0}]}','{"format":1,"id":"ByKuodbIn8eXyznINqyVd3","rules":{"hands_to_win":1,"leftover_points":"none","opening_card":"7D","voluntary_passes":0},"seats":[{"name":"Süd","bot":null,"open":false,"missed_turns":0,"resigned":false},{"name":"NORTH","bot":null,"open":false,"missed_turns":0,"resigned":false}],"seed":"1","winner":1,"ended_by":"play","hands":[{"dealer":0,"stacked":false,"cards":[["4C","5C","7C","10C","JC","KC","AD","4D","5D","9D","10D","JD","QD","AH","2H","5H","6H","JH","KH","AS","2S","5S","8S","JS","QS","KS"],["AC","2C","3C","6C","8C","9C","QC","2D","3D","6D","7D","8D","KD","3H","4H","7H","8H","9H","10H","QH","3S","4S","6S","7S","9S","10S"]],"moves":["7D","7C","6C","5C","8C","4C","3C","pass","2C","pass","AC","pass","9C","10C","6D","JC","QC","KC","8D","5D","7H","4D","3D","9D","2D","AD","8H","10D","9H","JD","10H","QD","KD","6H","7S","5H","4H","JH","3H","2H","QH","AH","6S","KH","pass","5S","4S","8S","3S","2S","9S","AS","10S"],"winner":1,"points":[0,0]}]}','{"9121a05fcbf599cab2350ea2e9b8304f":["Süd"],"34ed169630cac69f0027d4cf9c5b66d9":["NORTH"]}','{"9121a05fcbf599cab2350ea2e9b8304f":[22.539360376567544,8.197133021504248],"34ed169630cac69f0027d4cf9c5b66d9":[28.389527569294664,8.233356260787788]}');
CREATE TABLE sevens_scores (
	app TEXT NOT NULL, 
	leaderboard TEXT NOT NULL, 
	score INTEGER NOT NULL, 
	users BIGINT NOT NULL, 
	PRIMARY KEY (app, leaderboard, score)
)
 WITHOUT ROWID

;
INSERT INTO "sevens_scores" VALUES('chat','spring',-205,1);
INSERT INTO "sevens_scores" VALUES('chat','spring',-70,0);
INSERT INTO "sevens_scores" VALUES('chat','spring',193,0);
INSERT INTO "sevens_scores" VALUES('chat','spring',369,1);
CREATE TABLE sevens_users (
	user_key TEXT NOT NULL, 
	user_id TEXT NOT NULL, 
	name TEXT, 
	games BIGINT NOT NULL, 
	wins BIGINT NOT NULL, 
	games_left BIGINT NOT NULL, 
	PRIMARY KEY (user_key)
)
 WITHOUT ROWID

;
INSERT INTO "sevens_users" VALUES('34ed169630cac69f0027d4cf9c5b66d9','north','NORTH',2,2,0);
INSERT INTO "sevens_users" VALUES('9121a05fcbf599cab2350ea2e9b8304f','south','Süd',2,0,1);
CREATE TABLE sevens_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT sevens_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "sevens_version" VALUES('1');
CREATE INDEX sevens_results_by_leaderboard ON sevens_results (app, leaderboard, seq);
CREATE INDEX sevens_results_by_tag ON sevens_results (app, tag, seq);
CREATE UNIQUE INDEX sevens_results_by_game ON sevens_results (app, game_id, created_at);
CREATE INDEX sevens_ratings_by_score ON sevens_ratings (app, leaderboard, score, user_key);
COMMIT;
