CREATE TABLE public.sevens_apps (
    app text NOT NULL,
    last_seq bigint NOT NULL
);
CREATE TABLE public.sevens_erasures (
    user_key text NOT NULL,
    app text NOT NULL,
    erased_at bigint NOT NULL
);
CREATE TABLE public.sevens_mentions (
    user_key text NOT NULL,
    seq bigint NOT NULL,
    has_played boolean NOT NULL
);
CREATE TABLE public.sevens_ratings (
    user_key text NOT NULL,
    leaderboard text NOT NULL,
    app text NOT NULL,
    mu double precision NOT NULL,
    sigma double precision NOT NULL,
    score integer NOT NULL,
    games bigint NOT NULL,
    wins bigint NOT NULL
);
CREATE TABLE public.sevens_results (
    app text NOT NULL,
    seq bigint NOT NULL,
    game_id text NOT NULL,
    created_at bigint NOT NULL,
    tag text,
    leaderboard text,
    result text NOT NULL,
    record text NOT NULL,
    names text NOT NULL,
    skills text NOT NULL
);
CREATE TABLE public.sevens_scores (
    app text NOT NULL,
    leaderboard text NOT NULL,
    score integer NOT NULL,
    users bigint NOT NULL
);
CREATE TABLE public.sevens_users (
    user_key text NOT NULL,
    user_id text NOT NULL,
    name text,
    games bigint NOT NULL,
    wins bigint NOT NULL,
    games_left bigint NOT NULL
);
CREATE TABLE public.sevens_version (
    version_num character varying(32) NOT NULL
);
INSERT INTO public.sevens_apps VALUES ('chat', 2);
INSERT INTO public.sevens_erasures VALUES ('e0a2407a583812bc63fe1af8c8b0edf3', 'chat', 1798870906261);
INSERT INTO public.sevens_mentions VALUES ('34ed169630cac69f0027d4cf9c5b66d9', 1, true);
INSERT INTO public.sevens_mentions VALUES ('9121a05fcbf599cab2350ea2e9b8304f', 1, true);
INSERT INTO public.sevens_mentions VALUES ('9121a05fcbf599cab2350ea2e9b8304f', 2, true);
INSERT INTO public.sevens_mentions VALUES ('34ed169630cac69f0027d4cf9c5b66d9', 2, true);
INSERT INTO public.sevens_ratings VALUES ('9121a05fcbf599cab2350ea2e9b8304f', 'spring', 'chat', 22.539360376567544, 8.197133021504248, -205, 2, 0);
INSERT INTO public.sevens_ratings VALUES ('34ed169630cac69f0027d4cf9c5b66d9', 'spring', 'chat', 28.389527569294664, 8.233356260787788, 369, 2, 2);
INSERT INTO public.sevens_results VALUES ('chat', 1, 'a9LCdw2YT2igDJNGRSENQ5', 1798870904298, 'room-9', 'spring', '{"seq":1,"game_id":"a9LCdw2YT2igDJNGRSENQ5","tag":"room-9","leaderboard":"spring","metadata":{"a":"é"},"rules":{"hands_to_win":1,"leftover_points":"none","opening_card":"7D","voluntary_passes":0,"hands_to_play":null,"points_limit":null},"created_at":"2027-01-02T06:21:44Z","finished_at":"2027-01-02T06:21:44.375Z","winner":0,"ended_by":"resignation","players":[{"seat":0,"user_id":"north","name":"NORTH","bot":null,"won":true,"left":false,"hands_won":0,"points":0,"missed_turns":0},{"seat":1,"user_id":"south","name":"SOUTH","bot":null,"won":false,"left":true,"hands_won":0,"points":0,"missed_turns":0},{"seat":1,"user_id":null,"name":null,"bot":"heuristic","won":false,"left":false,"hands_won":0,"points":0,"missed_turns":0},{"seat":2,"user_id":null,"name":null,"bot":null,"won":false,"left":true,"hands_won":0,"points":0,"missed_turns":0}]}', '{"format":3,"id":"a9LCdw2YT2igDJNGRSENQ5","rules":{"hands_to_win":1,"leftover_points":"none","opening_card":"7D","voluntary_passes":0},"seats":[{"name":"NORTH","bot":null,"open":false,"missed_turns":0,"resigned":false},{"name":"SOUTH","bot":null,"open":false,"missed_turns":0,"resigned":true},{"name":null,"bot":null,"open":false,"missed_turns":0,"resigned":true}],"seed":"8f4c4f6baabb7bf9f7da0e2376061efd","winner":0,"ended_by":"resignation","hands":[{"dealer":0,"stacked":false,"cards":[["7C","JC","4D","9D","QD","2H","4H","5H","6H","7H","8H","JH","KH","AS","5S","9S","KS"],["AC","8C","9C","2D","3D","5D","6D","8D","AH","3H","10H","QH","2S","4S","6S","8S","10S","QS"],["2C","3C","4C","5C","6C","10C","QC","KC","AD","7D","10D","JD","KD","9H","3S","7S","JS"]],"moves":[],"winner":null,"points":[0,0,0]}]}', '{"34ed169630cac69f0027d4cf9c5b66d9":["NORTH"],"9121a05fcbf599cab2350ea2e9b8304f":["SOUTH"]}', '{"9121a05fcbf599cab2350ea2e9b8304f":[24.085150698991427,8.26316848071117],"34ed169630cac69f0027d4cf9c5b66d9":[26.829698602017146,8.3006099234615]}');
INSERT INTO public.sevens_results VALUES ('chat', 2, 'ByKuodbIn8eXyznINqyVd3', 1798870904600, NULL, 'spring', '{"seq":2,"game_id":"ByKuodbIn8eXyznINqyVd3","tag":null,"leaderboard":"spring","metadata":{},"rules":{"hands_to_win":1,"leftover_points":"none","opening_card":"7D","voluntary_passes":0,"hands_to_play":null,"points_limit":null},"created_at":"2027-01-02T06:21:44Z","finished_at":"2027-01-02T06:21:45.996Z","winner":1,"ended_by":"play","players":[{"seat":0,"user_id":"south","name":"Süd","bot":null,"won":false,"left":false,"hands_won":0,"points":0,"missed_turns":0},{"seat":1,"user_id":"north","name":"NORTH","bot":null,"won":true,"left":false,"hands_won":1,"points":0,"missed_turns":0}]}', '{"format":1,"id":"ByKuodbIn8eXyznINqyVd3","rules":{"hands_to_win":1,"leftover_points":"none","opening_card":"7D","voluntary_passes":0},"seats":[{"name":"Süd","bot":null,"open":false,"missed_turns":0,"resigned":false},{"name":"NORTH","bot":null,"open":false,"missed_turns":0,"resigned":false}],"seed":"1","winner":1,"ended_by":"play","hands":[{"dealer":0,"stacked":false,"cards":[["4C","5C","7C","10C","JC","KC","AD","4D","5D","9D","10D","JD","QD","AH","2H","5H","6H","JH","KH","AS","2S","5S","8S","JS","QS","KS"],["AC","2C","3C","6C","8C","9C","QC","2D","3D","6D","7D","8D","KD","3H","4H","7H","8H","9H","10H","QH","3S","4S","6S","7S","9S","10S"]],"moves":["7D","7C","6C","5C","8C","4C","3C","pass","2C","pass","AC","pass","9C","10C","6D","JC","QC","KC","8D","5D","7H","4D","3D","9D","2D","AD","8H","10D","9H","JD","10H","QD","KD","6H","7S","5H","4H","JH","3H","2H","QH","AH","6S","KH","pass","5S","4S","8S","3S","2S","9S","AS","10S"],"winner":1,"points":[0,0]}]}', '{"9121a05fcbf599cab2350ea2e9b8304f":["Süd"],"34ed169630cac69f0027d4cf9c5b66d9":["NORTH"]}', '{"9121a05fcbf599cab2350ea2e9b8304f":[22.539360376567544,8.197133021504248],"34ed169630cac69f0027d4cf9c5b66d9":[28.389527569294664,8.233356260787788]}');
INSERT INTO public.sevens_scores VALUES ('chat', 'spring', -205, 1);
INSERT INTO public.sevens_scores VALUES ('chat', 'spring', 369, 1);
INSERT INTO public.sevens_users VALUES ('9121a05fcbf599cab2350ea2e9b8304f', 'south', 'Süd', 2, 0, 1);
INSERT INTO public.sevens_users VALUES ('34ed169630cac69f0027d4cf9c5b66d9', 'north', 'NORTH', 2, 2, 0);
INSERT INTO public.sevens_version VALUES ('1');
ALTER TABLE ONLY public.sevens_apps
    ADD CONSTRAINT sevens_apps_pkey PRIMARY KEY (app);
ALTER TABLE ONLY public.sevens_erasures
    ADD CONSTRAINT sevens_erasures_pkey PRIMARY KEY (user_key);
ALTER TABLE ONLY public.sevens_mentions
    ADD CONSTRAINT sevens_mentions_pkey PRIMARY KEY (user_key, seq);
ALTER TABLE ONLY public.sevens_ratings
    ADD CONSTRAINT sevens_ratings_pkey PRIMARY KEY (user_key, leaderboard);
ALTER TABLE ONLY public.sevens_results
    ADD CONSTRAINT sevens_results_pkey PRIMARY KEY (app, seq);
ALTER TABLE ONLY public.sevens_scores
    ADD CONSTRAINT sevens_scores_pkey PRIMARY KEY (app, leaderboard, score);
ALTER TABLE ONLY public.sevens_users
    ADD CONSTRAINT sevens_users_pkey PRIMARY KEY (user_key);
ALTER TABLE ONLY public.sevens_version
    ADD CONSTRAINT sevens_version_pkc PRIMARY KEY (version_num);
CREATE INDEX sevens_ratings_by_score ON public.sevens_ratings USING btree (app, leaderboard, score, user_key);
CREATE UNIQUE INDEX sevens_results_by_game ON public.sevens_results USING btree (app, game_id, created_at);
CREATE INDEX sevens_results_by_leaderboard ON public.sevens_results USING btree (app, leaderboard, seq);
CREATE INDEX sevens_results_by_tag ON public.sevens_results USING btree (app, tag, seq);
