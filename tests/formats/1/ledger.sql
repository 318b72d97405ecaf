BEGIN TRANSACTION;
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('4a6a48be-dab3-4b70-82b8-c37b350ab443','1',1798209093000,1798209093000,'cronograph');
CREATE TABLE approvals (
	id INTEGER NOT NULL, 
	run_id TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	node TEXT NOT NULL, 
	question TEXT, 
	asked BIGINT NOT NULL, 
	expires BIGINT NOT NULL, 
	decision TEXT, 
	note TEXT, 
	edit TEXT, 
	"by" TEXT, 
	decided BIGINT, 
	PRIMARY KEY (id), 
	FOREIGN KEY(run_id) REFERENCES runs (id)
);
INSERT INTO "approvals" VALUES(1,'16a9f771009d','notice@0/ask@0','notice/ask','{"message":"Publish this?","candidate":"The first draft.","verdict":null}',1798209088083523,4951809088083526,'rejected','Shorter.',NULL,'operator',1798209088119380);
INSERT INTO "approvals" VALUES(2,'16a9f771009d','notice@0/ask@1','notice/ask','{"message":"Publish this?","candidate":"The second draft.","verdict":null}',1798209088153350,4951809088153352,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "approvals" VALUES(3,'03931af3ebd4','notice@0/ask@0','notice/ask','{"message":"Publish this?","candidate":"The first draft.","verdict":null}',1798209095689135,4951809095689138,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE calls (
	id INTEGER NOT NULL, 
	run_id TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	node TEXT NOT NULL, 
	model TEXT NOT NULL, 
	schedule TEXT, 
	workflows TEXT NOT NULL, 
	at BIGINT NOT NULL, 
	answered BOOLEAN NOT NULL, 
	expires BIGINT, 
	reserved_usd DOUBLE NOT NULL, 
	cost_usd DOUBLE, 
	input_tokens BIGINT NOT NULL, 
	output_tokens BIGINT NOT NULL, 
	cached_tokens BIGINT NOT NULL, 
	seconds DOUBLE NOT NULL, 
	reply TEXT, 
	PRIMARY KEY (id), 
	FOREIGN KEY(run_id) REFERENCES runs (id)
);
INSERT INTO "calls" VALUES(1,'758533d8c948','assistant@0:0','assistant','openai:small',NULL,'/notes/',1798209087793871,1,NULL,0.000251,0.002,1000,500,0,0.017,NULL);
INSERT INTO "calls" VALUES(2,'0d1a679388aa','research@0:0','research','openai:small',NULL,'/report/',1798209087889808,1,NULL,0.000231,0.002,1000,500,0,0.005,'{"type":"ai","data":{"content":"What research found.","additional_kwargs":{"refusal":null},"response_metadata":{"token_usage":{"completion_tokens":500,"prompt_tokens":1000,"total_tokens":1500,"completion_tokens_details":null,"prompt_tokens_details":{"audio_tokens":null,"cache_write_tokens":null,"cached_tokens":0,"image_tokens":null,"text_tokens":null}},"model_provider":"openai","model_name":"small","system_fingerprint":null,"id":"reply","finish_reason":"stop","logprobs":null,"normalized_finish_reason":"stop"},"type":"ai","name":null,"id":"lc_run--01a2ad9d-2997-741f-ac0c-c6d824027912-0","tool_calls":[],"invalid_tool_calls":[],"usage_metadata":{"input_tokens":1000,"output_tokens":500,"total_tokens":1500,"input_token_details":{"cache_read":0},"output_token_details":{}}}}');
INSERT INTO "calls" VALUES(3,'16a9f771009d','notice@0/draft@0:0','notice/draft','openai:small',NULL,'/announce/sign-off/',1798209088020086,1,NULL,0.000238,0.002,1000,500,0,0.02,'{"type":"ai","data":{"content":"The first draft.","additional_kwargs":{"refusal":null},"response_metadata":{"token_usage":{"completion_tokens":500,"prompt_tokens":1000,"total_tokens":1500,"completion_tokens_details":null,"prompt_tokens_details":{"audio_tokens":null,"cache_write_tokens":null,"cached_tokens":0,"image_tokens":null,"text_tokens":null}},"model_provider":"openai","model_name":"small","system_fingerprint":null,"id":"reply","finish_reason":"stop","logprobs":null,"normalized_finish_reason":"stop"},"type":"ai","name":null,"id":"lc_run--01a2ad9d-2a31-76d0-945f-ff91b36bcea3-0","tool_calls":[],"invalid_tool_calls":[],"usage_metadata":{"input_tokens":1000,"output_tokens":500,"total_tokens":1500,"input_token_details":{"cache_read":0},"output_token_details":{}}}}');
INSERT INTO "calls" VALUES(4,'16a9f771009d','notice@0/draft@1:0','notice/draft','openai:small',NULL,'/announce/sign-off/',1798209088139702,1,NULL,0.000362,0.002,1000,500,0,0.004,'{"type":"ai","data":{"content":"The second draft.","additional_kwargs":{"refusal":null},"response_metadata":{"token_usage":{"completion_tokens":500,"prompt_tokens":1000,"total_tokens":1500,"completion_tokens_details":null,"prompt_tokens_details":{"audio_tokens":null,"cache_write_tokens":null,"cached_tokens":0,"image_tokens":null,"text_tokens":null}},"model_provider":"openai","model_name":"small","system_fingerprint":null,"id":"reply","finish_reason":"stop","logprobs":null,"normalized_finish_reason":"stop"},"type":"ai","name":null,"id":"lc_run--01a2ad9d-2a91-7452-98d5-70fa72913d5f-0","tool_calls":[],"invalid_tool_calls":[],"usage_metadata":{"input_tokens":1000,"output_tokens":500,"total_tokens":1500,"input_token_details":{"cache_read":0},"output_token_details":{}}}}');
INSERT INTO "calls" VALUES(5,'9e969347a36d','research@0:0','research','openai:small','report','/report/',1798209095639435,1,NULL,0.000231,0.002,1000,500,0,0.033,'{"type":"ai","data":{"content":"What research found.","additional_kwargs":{"refusal":null},"response_metadata":{"token_usage":{"completion_tokens":500,"prompt_tokens":1000,"total_tokens":1500,"completion_tokens_details":null,"prompt_tokens_details":{"audio_tokens":null,"cache_write_tokens":null,"cached_tokens":0,"image_tokens":null,"text_tokens":null}},"model_provider":"openai","model_name":"small","system_fingerprint":null,"id":"reply","finish_reason":"stop","logprobs":null,"normalized_finish_reason":"stop"},"type":"ai","name":null,"id":"lc_run--01a2ad9d-47e1-7088-9e60-80e017a1ac0b-0","tool_calls":[],"invalid_tool_calls":[],"usage_metadata":{"input_tokens":1000,"output_tokens":500,"total_tokens":1500,"input_token_details":{"cache_read":0},"output_token_details":{}}}}');
INSERT INTO "calls" VALUES(6,'03931af3ebd4','notice@0/draft@0:0','notice/draft','openai:small','announce','/announce/sign-off/',1798209095644224,1,NULL,0.000238,0.002,1000,500,0,0.02,'{"type":"ai","data":{"content":"The first draft.","additional_kwargs":{"refusal":null},"response_metadata":{"token_usage":{"completion_tokens":500,"prompt_tokens":1000,"total_tokens":1500,"completion_tokens_details":null,"prompt_tokens_details":{"audio_tokens":null,"cache_write_tokens":null,"cached_tokens":0,"image_tokens":null,"text_tokens":null}},"model_provider":"openai","model_name":"small","system_fingerprint":null,"id":"reply","finish_reason":"stop","logprobs":null,"normalized_finish_reason":"stop"},"type":"ai","name":null,"id":"lc_run--01a2ad9d-47ea-7580-ac21-93f6af7c6bd7-0","tool_calls":[],"invalid_tool_calls":[],"usage_metadata":{"input_tokens":1000,"output_tokens":500,"total_tokens":1500,"input_token_details":{"cache_read":0},"output_token_details":{}}}}');
INSERT INTO "calls" VALUES(7,'9e969347a36d','write@0:0','write','openai:small','report','/report/',1798209095698982,0,1798209395698982,0.000242,NULL,0,0,0,0.0,NULL);
INSERT INTO "calls" VALUES(8,'0c6f28b515fa','summarise@0#0:0','summarise','openai:small','brief','/brief/',1798209095931789,1,NULL,0.000428,0.002,1000,500,0,0.016,NULL);
INSERT INTO "calls" VALUES(9,'0c6f28b515fa','summarise@0#2:0','summarise','openai:small','brief','/brief/',1798209095940051,1,NULL,0.00039,0.002,1000,500,0,0.012,NULL);
INSERT INTO "calls" VALUES(10,'0c6f28b515fa','summarise@0#1:0','summarise','openai:small','brief','/brief/',1798209095942406,1,NULL,0.000389,0.002,1000,500,0,0.011,NULL);
CREATE TABLE checkpoints (
	run_id TEXT NOT NULL, 
	scope TEXT NOT NULL, 
	data BLOB NOT NULL, 
	PRIMARY KEY (run_id, scope), 
	FOREIGN KEY(run_id) REFERENCES runs (id)
);
INSERT INTO "checkpoints" VALUES('0d1a679388aa','',X'9287A17604A27473D920323032362D31322D32355431343A33313A32372E3930323732312B30303A3030A26964D92431663230303666642D656162302D363862332D383030322D636166373332646234666233AE6368616E6E656C5F76616C75657383A75F746F6B656E7381A13191AA72657365617263684030A55F6C61707380AF6272616E63683A746F3A7772697465C0B06368616E6E656C5F76657273696F6E7383A75F746F6B656E7304A55F6C61707304AF6272616E63683A746F3A777269746504AD76657273696F6E735F7365656E80B0757064617465645F6368616E6E656C7393A55F6C617073A75F746F6B656E73AF6272616E63683A746F3A777269746583A6736F75726365A46C6F6F70A47374657002A7706172656E747380');
INSERT INTO "checkpoints" VALUES('16a9f771009d','',X'9287A17604A27473D920323032362D31322D32355431343A33313A32372E3937393833312B30303A3030A26964D92431663230303666642D656236632D366361342D383030312D323263303262386439623835AE6368616E6E656C5F76616C75657384A75F746F6B656E7382A13091A766616374734030A13291A766616374734030A55F6C61707380B16272616E63683A746F3A68656164696E67C0B06272616E63683A746F3A6E6F74696365C0B06368616E6E656C5F76657273696F6E7384A75F746F6B656E7303A55F6C61707303B16272616E63683A746F3A68656164696E6703B06272616E63683A746F3A6E6F7469636503AD76657273696F6E735F7365656E80B0757064617465645F6368616E6E656C7394A55F6C617073A75F746F6B656E73B16272616E63683A746F3A68656164696E67B06272616E63683A746F3A6E6F7469636583A6736F75726365A46C6F6F70A47374657001A7706172656E747380');
INSERT INTO "checkpoints" VALUES('16a9f771009d','notice@0/',X'9287A17604A27473D920323032362D31322D32355431343A33313A32382E3135313335352B30303A3030A26964D92431663230303666642D656430662D363864662D383030342D386265646534336262396366AE6368616E6E656C5F76616C75657383A75F746F6B656E7381A13191B06E6F7469636540302F64726166744031A55F6C61707382A5647261667402A361736B01AD6272616E63683A746F3A61736BC0B06368616E6E656C5F76657273696F6E7383A75F746F6B656E7306A55F6C61707306AD6272616E63683A746F3A61736B06AD76657273696F6E735F7365656E80B0757064617465645F6368616E6E656C7393A55F6C617073A75F746F6B656E73AD6272616E63683A746F3A61736B83A6736F75726365A46C6F6F70A47374657004A7706172656E747380');
INSERT INTO "checkpoints" VALUES('03931af3ebd4','',X'9287A17604A27473D920323032362D31322D32355431343A33313A33342E3535313339322B30303A3030A26964D92431663230303666652D326131382D366132662D383030312D363162616132663038353933AE6368616E6E656C5F76616C75657384A75F746F6B656E7382A13091A766616374734030A13291A766616374734030A55F6C61707380B16272616E63683A746F3A68656164696E67C0B06272616E63683A746F3A6E6F74696365C0B06368616E6E656C5F76657273696F6E7384A75F746F6B656E7303A55F6C61707303B16272616E63683A746F3A68656164696E6703B06272616E63683A746F3A6E6F7469636503AD76657273696F6E735F7365656E80B0757064617465645F6368616E6E656C7394A55F6C617073A75F746F6B656E73B16272616E63683A746F3A68656164696E67B06272616E63683A746F3A6E6F7469636583A6736F75726365A46C6F6F70A47374657001A7706172656E747380');
INSERT INTO "checkpoints" VALUES('9e969347a36d','',X'9287A17604A27473D920323032362D31322D32355431343A33313A33352E3639353234312B30303A3030A26964D92431663230303666652D333530312D363431622D383030322D623664336465633932643063AE6368616E6E656C5F76616C75657383A75F746F6B656E7381A13191AA72657365617263684030A55F6C61707380AF6272616E63683A746F3A7772697465C0B06368616E6E656C5F76657273696F6E7383A75F746F6B656E7304A55F6C61707304AF6272616E63683A746F3A777269746504AD76657273696F6E735F7365656E80B0757064617465645F6368616E6E656C7393A55F6C617073A75F746F6B656E73AF6272616E63683A746F3A777269746583A6736F75726365A46C6F6F70A47374657002A7706172656E747380');
INSERT INTO "checkpoints" VALUES('03931af3ebd4','notice@0/',X'9287A17604A27473D920323032362D31322D32355431343A33313A33352E3638353534322B30303A3030A26964D92431663230303666652D333465392D363935612D383030322D373937346333303636393035AE6368616E6E656C5F76616C75657383A75F746F6B656E7381A13191B06E6F7469636540302F64726166744030A55F6C61707381A5647261667401AD6272616E63683A746F3A61736BC0B06368616E6E656C5F76657273696F6E7383A75F746F6B656E7304A55F6C61707304AD6272616E63683A746F3A61736B04AD76657273696F6E735F7365656E80B0757064617465645F6368616E6E656C7393A55F6C617073A75F746F6B656E73AD6272616E63683A746F3A61736B83A6736F75726365A46C6F6F70A47374657002A7706172656E747380');
CREATE TABLE cronograph_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT cronograph_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "cronograph_version" VALUES('0001');
CREATE TABLE dbos_migrations (version INTEGER NOT NULL PRIMARY KEY);
INSERT INTO "dbos_migrations" VALUES(142);
CREATE TABLE deployment (
	id INTEGER NOT NULL, 
	"commit" TEXT, 
	pin TEXT, 
	snapshot TEXT, 
	applied BIGINT, 
	tried_commit TEXT, 
	tried BIGINT, 
	rejection TEXT, 
	alive BIGINT, 
	PRIMARY KEY (id)
);
INSERT INTO "deployment" VALUES(1,'7c949128762d85f6c1f66f0eb2572cbd9e4c8ebb','{"repository":"/srv/team/repo","prefix":"","committed":true}',NULL,1798209092532213,'7c949128762d85f6c1f66f0eb2572cbd9e4c8ebb',1798209092532213,NULL,1798209093293939);
CREATE TABLE "durable_object_state" (
    "application_name" TEXT NOT NULL,
    "object_name" TEXT NOT NULL,
    "object_id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "serialization" TEXT,
    "updated_at" INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY ("application_name", "object_name", "object_id", "key")
);
CREATE TABLE "external_objects" (
    "object_key" TEXT NOT NULL,
    "store_id" TEXT NOT NULL,
    "workflow_uuid" TEXT NOT NULL,
    "created_at" INTEGER NOT NULL,
    PRIMARY KEY ("store_id", "object_key")
);
CREATE TABLE memory (
	id INTEGER NOT NULL, 
	place TEXT NOT NULL, 
	workflow TEXT NOT NULL, 
	segment TEXT NOT NULL, 
	scope TEXT NOT NULL, 
	history BOOLEAN NOT NULL, 
	run_id TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	at BIGINT NOT NULL, 
	text TEXT NOT NULL, 
	reply TEXT, 
	PRIMARY KEY (id), 
	FOREIGN KEY(run_id) REFERENCES runs (id)
);
INSERT INTO "memory" VALUES(1,'f99019925dca85632a988c61faf8b32c','notes','facts','',0,'758533d8c948','recall@0',1798209086472356,'The ferry leaves at six.',NULL);
INSERT INTO "memory" VALUES(2,'f9310cd4846d88272de85833d9d70a84','notes','assistant','team',1,'758533d8c948','assistant@0',1798209087826308,'The ferry leaves at six.','Noted.');
CREATE TABLE notifications (
    message_uuid TEXT NOT NULL DEFAULT (hex(randomblob(16))) PRIMARY KEY,
    destination_uuid TEXT NOT NULL,
    topic TEXT,
    message TEXT NOT NULL,
    created_at_epoch_ms INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000), "serialization" TEXT DEFAULT NULL, "consumed" BOOLEAN NOT NULL DEFAULT FALSE, consumed_by_function_id INTEGER,
    FOREIGN KEY (destination_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE "operation_outputs" (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    function_name TEXT NOT NULL DEFAULT '',
    output TEXT,
    error TEXT,
    child_workflow_id TEXT,
    started_at_epoch_ms INTEGER,
    completed_at_epoch_ms INTEGER,
    serialization TEXT,
    application_name TEXT DEFAULT NULL,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY (workflow_uuid, function_id)
);
INSERT INTO "operation_outputs" VALUES('03931af3ebd4-29c1dd1a',1,'execute','null',NULL,NULL,1798209094465,1798209095712,'portable_json','cronograph',1798209095000);
CREATE TABLE outbox (
	id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	run_id TEXT, 
	schedule TEXT, 
	target TEXT NOT NULL, 
	address TEXT NOT NULL, 
	message TEXT, 
	status TEXT NOT NULL, 
	attempts INTEGER NOT NULL, 
	parts_sent INTEGER NOT NULL, 
	detail TEXT NOT NULL, 
	created BIGINT NOT NULL, 
	next_attempt BIGINT NOT NULL, 
	told_to_wait BOOLEAN NOT NULL, 
	leased_until BIGINT, 
	leased_by TEXT, 
	alert TEXT, 
	PRIMARY KEY (id), 
	FOREIGN KEY(run_id) REFERENCES runs (id), 
	CONSTRAINT outbox_one_per_key UNIQUE ("key")
);
INSERT INTO "outbox" VALUES(1,'alert-b0799f416d3900c427d7fb3a41b0bdad',NULL,'announce','alert-1','{"file":"alerts/03931af3ebd4.md"}','{"title":"announce is waiting for approval at notice/ask","text":"announce is waiting for approval at notice/ask.\n\nPublish this?\n\nAnswer by 2126-12-01T14:31:35Z with: cronograph approve 03931af3ebd4, or cronograph reject 03931af3ebd4\n\nSee: cronograph runs show 03931af3ebd4\n\n[http://127.0.0.1:42857/runs/03931af3ebd4](http://127.0.0.1:42857/runs/03931af3ebd4)","payload":{"version":1,"alert":"approval","schedule":"announce","run":"03931af3ebd4","time":"2026-12-25T14:31:35Z","title":"announce is waiting for approval at notice/ask","message":"Publish this?\nAnswer by 2126-12-01T14:31:35Z with: cronograph approve 03931af3ebd4, or cronograph reject 03931af3ebd4\nSee: cronograph runs show 03931af3ebd4","url":"http://127.0.0.1:42857/runs/03931af3ebd4"}}','sent',1,0,'/srv/team/state/out/alerts/03931af3ebd4.md',1798209095708461,1798209095708461,0,NULL,'old-host:26654','approval');
INSERT INTO "outbox" VALUES(2,'0c6f28b515fa-c2bb3ccf','0c6f28b515fa','brief','file-1','{"file":"briefs/2026-01-01.md"}','{"title":"brief, 2026-01-01","text":"[Ferry times change](https://example.com/ferry?utm_source=feed): In short. (new)\nLibrary opens on Sundays: In short. (new)\nHarbour bridge is painted: In short. (new)","payload":{}}','sent',1,0,'/srv/team/state/out/briefs/2026-01-01.md',1798209095979297,1798209095979297,0,NULL,'old-host:26474',NULL);
INSERT INTO "outbox" VALUES(3,'0c6f28b515fa-ca8b22d0','0c6f28b515fa','brief','team','{"webhook":"${HOOK_URL}","name":"team"}','{"title":"brief, 2026-01-01","text":"[Ferry times change](https://example.com/ferry?utm_source=feed): In short. (new)\nLibrary opens on Sundays: In short. (new)\nHarbour bridge is painted: In short. (new)","payload":{"version":1,"id":"0c6f28b515fa","workflow":"brief","schedule":"brief","trigger":"backfill","thread":null,"attempt":1,"due":"2026-01-01T06:00:00Z","started":"2026-12-25T14:31:35Z","finished":"2026-12-25T14:31:35Z","commit":"7c949128762d85f6c1f66f0eb2572cbd9e4c8ebb","dirty":false,"status":"succeeded","reason":null,"answer":"[Ferry times change](https://example.com/ferry?utm_source=feed): In short. (new)\nLibrary opens on Sundays: In short. (new)\nHarbour bridge is painted: In short. (new)\n","output":"brief","decisions":{},"calls":[{"node":"summarise","model":"openai:small","input_tokens":1000,"output_tokens":500,"cached_tokens":0,"cost_usd":0.002,"seconds":0.016},{"node":"summarise","model":"openai:small","input_tokens":1000,"output_tokens":500,"cached_tokens":0,"cost_usd":0.002,"seconds":0.012},{"node":"summarise","model":"openai:small","input_tokens":1000,"output_tokens":500,"cached_tokens":0,"cost_usd":0.002,"seconds":0.011}],"steps":[],"memory":[],"approvals":[],"unanswered_calls":0,"cost_usd":0.006,"input_tokens":3000,"output_tokens":1500,"warnings":[],"error":null,"waiting":[],"deliveries":[]}}','pending',1,0,'The webhook failed: the host could not be reached.',1798209095980756,1798209101026708,0,NULL,'old-host:26474',NULL);
CREATE TABLE queues (
    queue_id TEXT PRIMARY KEY DEFAULT (hex(randomblob(16))),
    name TEXT NOT NULL UNIQUE,
    concurrency INTEGER,
    worker_concurrency INTEGER,
    rate_limit_max INTEGER,
    rate_limit_period_sec REAL,
    priority_enabled BOOLEAN NOT NULL DEFAULT FALSE,
    partition_queue BOOLEAN NOT NULL DEFAULT FALSE,
    polling_interval_sec REAL NOT NULL DEFAULT 1.0,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL, "partition_concurrency" INTEGER DEFAULT NULL, "partition_worker_concurrency" INTEGER DEFAULT NULL, "partition_rate_limit_max" INTEGER DEFAULT NULL, "partition_rate_limit_period_sec" REAL DEFAULT NULL);
INSERT INTO "queues" VALUES('CB160D313383F3A67D7F59B702838C17','runs',NULL,8,NULL,NULL,1,0,0.2,1798209093000,1798209093251,'cronograph',NULL,NULL,NULL,NULL);
CREATE TABLE runs (
	id TEXT NOT NULL, 
	workflow TEXT NOT NULL, 
	schedule TEXT, 
	"trigger" TEXT NOT NULL, 
	thread TEXT, 
	inputs TEXT NOT NULL, 
	attempt INTEGER NOT NULL, 
	due BIGINT, 
	created BIGINT NOT NULL, 
	started BIGINT, 
	finished BIGINT, 
	"commit" TEXT, 
	dirty BOOLEAN NOT NULL, 
	pin TEXT, 
	snapshot TEXT, 
	alert TEXT, 
	model TEXT, 
	status TEXT NOT NULL, 
	reason TEXT, 
	answer TEXT, 
	output TEXT, 
	error TEXT, 
	warnings TEXT NOT NULL, 
	known_cost_usd DOUBLE NOT NULL, 
	unpriced_calls INTEGER NOT NULL, 
	unanswered_calls INTEGER NOT NULL, 
	input_tokens BIGINT NOT NULL, 
	output_tokens BIGINT NOT NULL, 
	epoch INTEGER NOT NULL, 
	owner TEXT, 
	heartbeat BIGINT, 
	job TEXT, 
	worker TEXT, 
	not_before BIGINT, 
	pruned BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT runs_one_per_slot UNIQUE (schedule, due)
);
INSERT INTO "runs" VALUES('758533d8c948','notes',NULL,'manual','team','{"text":"The ferry leaves at six."}',1,NULL,1798209085068725,1798209086405408,1798209087827890,'7c949128762d85f6c1f66f0eb2572cbd9e4c8ebb',0,'{"repository":"/srv/team/repo","prefix":"","committed":false}',NULL,NULL,NULL,'succeeded',NULL,'Noted.','reply',NULL,'[]',0.002,0,0,1000,500,1,'old-host:26474',1798209086405408,NULL,NULL,NULL,0);
INSERT INTO "runs" VALUES('0d1a679388aa','report',NULL,'manual',NULL,'{"text":""}',1,NULL,1798209087869001,1798209087876779,1798209087916435,'7c949128762d85f6c1f66f0eb2572cbd9e4c8ebb',0,'{"repository":"/srv/team/repo","prefix":"","committed":false}',NULL,NULL,NULL,'failed',NULL,NULL,NULL,'{"node":"write","kind":"model","message":"openai:small answered HTTP 400: refused by the test server."}','[]',0.002,0,0,1000,500,1,'old-host:26474',1798209087876779,NULL,NULL,NULL,0);
INSERT INTO "runs" VALUES('16a9f771009d','announce',NULL,'manual',NULL,'{"text":""}',1,NULL,1798209087960120,1798209087966683,NULL,'7c949128762d85f6c1f66f0eb2572cbd9e4c8ebb',0,'{"repository":"/srv/team/repo","prefix":"","committed":false}','82c8fcbd8781df31973f386fc3d79545',NULL,NULL,'waiting',NULL,NULL,NULL,NULL,'[]',0.004,0,0,2000,1000,2,NULL,1798209088122760,NULL,NULL,NULL,0);
INSERT INTO "runs" VALUES('03931af3ebd4','announce','announce','manual',NULL,'{"text":""}',1,NULL,1798209093592548,1798209094531017,NULL,'7c949128762d85f6c1f66f0eb2572cbd9e4c8ebb',0,'{"repository":"/srv/team/repo","prefix":"","committed":true}',NULL,'[{"file":"alerts/{{ run.id }}.md"}]',NULL,'waiting',NULL,NULL,NULL,NULL,'[]',0.002,0,0,1000,500,1,NULL,1798209094531017,NULL,'local',NULL,0);
INSERT INTO "runs" VALUES('9e969347a36d','report','report','manual',NULL,'{"text":""}',1,NULL,1798209093645676,1798209094522570,NULL,'7c949128762d85f6c1f66f0eb2572cbd9e4c8ebb',0,'{"repository":"/srv/team/repo","prefix":"","committed":true}',NULL,'[{"file":"alerts/{{ run.id }}.md"}]',NULL,'running',NULL,NULL,NULL,NULL,'[]',0.002,0,1,1000,500,1,NULL,1798209094522570,'9e969347a36d-79bbe35e','local',NULL,0);
INSERT INTO "runs" VALUES('0c6f28b515fa','brief','brief','backfill',NULL,'{"top":4}',1,1767247200000000,1798209095819875,1798209095824671,1798209095968620,'7c949128762d85f6c1f66f0eb2572cbd9e4c8ebb',0,'{"repository":"/srv/team/repo","prefix":"","committed":false}',NULL,'[{"file":"alerts/{{ run.id }}.md"}]',NULL,'succeeded',NULL,'[Ferry times change](https://example.com/ferry?utm_source=feed): In short. (new)
Library opens on Sundays: In short. (new)
Harbour bridge is painted: In short. (new)
','brief',NULL,'[]',0.006,0,0,3000,1500,1,'old-host:26474',1798209095824671,NULL,NULL,NULL,0);
CREATE TABLE schedules (
	name TEXT NOT NULL, 
	timing TEXT, 
	cursor BIGINT, 
	paused BOOLEAN NOT NULL, 
	failure_alerted BIGINT, 
	empty_since BIGINT, 
	budget_stop TEXT, 
	PRIMARY KEY (name)
);
INSERT INTO "schedules" VALUES('resting','every 31536000',1798209092532213,1,NULL,NULL,NULL);
INSERT INTO "schedules" VALUES('announce','0 0 1 1 * in Europe/Oslo',1798209092532213,0,NULL,NULL,NULL);
INSERT INTO "schedules" VALUES('brief','0 7 1 1 * in Europe/Oslo',1798209092532213,0,NULL,NULL,NULL);
INSERT INTO "schedules" VALUES('report','0 0 1 1 * in Europe/Oslo',1798209092532213,0,NULL,NULL,NULL);
CREATE TABLE seen (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	handle TEXT NOT NULL, 
	run_id TEXT NOT NULL, 
	PRIMARY KEY (scope, "key", handle), 
	FOREIGN KEY(run_id) REFERENCES runs (id)
);
INSERT INTO "seen" VALUES('schedule:brief','21b008ada211f0d5149d8055a7bbeee5','a2e6323ef69edb6897a51e32de4ba101','0c6f28b515fa');
INSERT INTO "seen" VALUES('schedule:brief','78cbc61c3b80e10d437e6aca36ff63e2','02142c9ceb2b4c5dacccde24f8ce515a','0c6f28b515fa');
INSERT INTO "seen" VALUES('schedule:brief','901e2ee14ea4f5f3da857a25f2e9ec03','187e08b96b66740939fc990d14641ffe','0c6f28b515fa');
CREATE TABLE snapshots (
	id TEXT NOT NULL, 
	archive BLOB NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "snapshots" VALUES('82c8fcbd8781df31973f386fc3d79545',X'504B030414000000080000002100B058AF54AA000000E20000000F00000063726F6E6F67726170682E79616D6C358F3B0EC23010447B9F62951285C40185C23D3507401426DE8025FFE40F1258BE3B8E05DD6A76E68DE6853E486B184C244A8D1F6B90C13979EB70BC046589B60255600440E0CA938A0C72D31874D564B8644173A5BA1E9C974B4D67695CAAB6A9079B623B0FA51067955CDE1BE89EC403378E4FB578EE415B139F354069A9EF5F235CFFFC5D77235CA18F5B780FAB54B5A50961CC192A6590024A19B4201E239AD8161D4F33A5827C01504B030414000000080000002100A2289B8BC80000005701000017000000776F726B666C6F77732F616E6E6F756E63652E79616D6C5550496EC3300CBCFB15839CED3C408702F9433FA048B4CD541005916E6A14F97B2D3871DBDB80B370C8481A2A1763C90E1764310E049BBDC1A35055C9F0A554F924ED7125E5486053CCE423E7E9DC6589A4AE03461F4C1DBE6D2DE4C0B92CD6C3E8CB1CDE674261AA084994F4FCD8E4CF80C350569B25F7083E2587D32BBFAC2EF8C2E6939E9A6D6F78B8EE523FC624F71ECB16ECA03CE541C6B149AF62F321BC09E7368C927FDDB2D8D6F2D1519CF61B86FD0A0C6FAF7E0DB6A0FFE4F34F7FB906DAA02DE87E00504B03041400000000000000210000000000000000000000000010000000776F726B666C6F77732F62726965662F504B030414000000080000002100DC9938122B0000002E00000014000000776F726B666C6F77732F68656164696E672E70794B494D53484E2CC82C49CC29D6284BCC294DD5B4E2520082A2D492D2A23C05B0905E6941416A9186261700504B0304140000000800000021007A511F4EB70000002201000017000000776F726B666C6F77732F7369676E2D6F66662E79616D6C458F410E82301045F79C62C21A08C6E882856E3C803730850E50C1B669A70663BCBB536A70D5C99FFF7FDF6823D13719402F3AF20DBCE965B101A56DA00FCBD2899E36590CA8A9E0AD27173A524673E4122D55010FB1DCC84C18B55D5DC7B4F0D33F6BAD334F31B311BDE7A606F26B6867E547A051F9739E2A9C095A72C5BE005CAC7218E7E3A1AEE5CA63346E9526D08A8972484794E90C284F093C0ECCB06EF8AD1CDEB123949BA1EA11652BBABF2561FE2CFC59F605504B0102140314000000080000002100B058AF54AA000000E20000000F0000000000000000000000A4010000000063726F6E6F67726170682E79616D6C504B0102140314000000080000002100A2289B8BC800000057010000170000000000000000000000A401D7000000776F726B666C6F77732F616E6E6F756E63652E79616D6C504B0102140314000000000000002100000000000000000000000000100000000000000000001000FF41D4010000776F726B666C6F77732F62726965662F504B0102140314000000080000002100DC9938122B0000002E000000140000000000000000000000A40102020000776F726B666C6F77732F68656164696E672E7079504B01021403140000000800000021007A511F4EB700000022010000170000000000000000000000A4015F020000776F726B666C6F77732F7369676E2D6F66662E79616D6C504B05060000000005000500470100004B0300000000');
CREATE TABLE steps (
	id INTEGER NOT NULL, 
	run_id TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	step TEXT NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(run_id) REFERENCES runs (id), 
	CONSTRAINT steps_one_per_key UNIQUE (run_id, "key")
);
INSERT INTO "steps" VALUES(1,'758533d8c948','message@0','{"value":"The ferry leaves at six.","key":"message@0","node":"message","kind":"input","scope":"","position":[0,0],"shown":true,"started":1798209086.447809,"seconds":0.001}');
INSERT INTO "steps" VALUES(2,'758533d8c948','recall@0','{"value":"The ferry leaves at six.","memory":{"segment":"facts","scope":"","status":"stored"},"key":"recall@0","node":"recall","kind":"memory","scope":"","position":[0,0],"shown":true,"started":1798209086.4509406,"seconds":0.024}');
INSERT INTO "steps" VALUES(3,'758533d8c948','assistant@0','{"value":"Noted.","remember":{"workflow":"notes","segment":"assistant","scope":"team","history":true,"retention":20,"text":"The ferry leaves at six.","reply":"Noted."},"key":"assistant@0","node":"assistant","kind":"agent","scope":"","position":[0,0],"shown":true,"started":1798209086.4775436,"seconds":1.343}');
INSERT INTO "steps" VALUES(4,'758533d8c948','reply@0','{"value":"Noted.","key":"reply@0","node":"reply","kind":"output","scope":"","position":[0,0],"shown":true,"started":1798209087.8229523}');
INSERT INTO "steps" VALUES(5,'0d1a679388aa','topic@0','{"value":"Tides.","key":"topic@0","node":"topic","kind":"input","scope":"","position":[0,0],"shown":true,"started":1798209087.8876326}');
INSERT INTO "steps" VALUES(6,'0d1a679388aa','research@0','{"value":"What research found.","key":"research@0","node":"research","kind":"agent","scope":"","position":[0,0],"shown":true,"started":1798209087.8894074,"seconds":0.012}');
INSERT INTO "steps" VALUES(7,'0d1a679388aa','write@0','{"port":null,"key":"write@0","node":"write","kind":"agent","scope":"","position":[0,0],"failed":true,"started":1798209087.9035964,"seconds":0.011}');
INSERT INTO "steps" VALUES(8,'16a9f771009d','facts@0','{"value":"The pier closes.","key":"facts@0","node":"facts","kind":"input","scope":"","position":[0,0],"shown":true,"started":1798209087.9789393}');
INSERT INTO "steps" VALUES(9,'16a9f771009d','notice@0/facts@0','{"value":"The pier closes.","key":"notice@0/facts@0","node":"notice/facts","kind":"input","scope":"notice@0/","position":[0,0,0,0],"shown":true,"started":1798209087.9980972}');
INSERT INTO "steps" VALUES(10,'16a9f771009d','heading@0','{"value":"THE PIER CLOSES.","key":"heading@0","node":"heading","kind":"python","scope":"","position":[0,0],"shown":true,"started":1798209087.9807405,"seconds":0.084}');
INSERT INTO "steps" VALUES(11,'16a9f771009d','notice@0/draft@0','{"value":"The first draft.","asked":"The pier closes.","key":"notice@0/draft@0","node":"notice/draft","kind":"agent","scope":"notice@0/","position":[0,0,0,0],"shown":true,"received":"notice@0/facts@0","started":1798209088.0195706,"seconds":0.053}');
INSERT INTO "steps" VALUES(12,'16a9f771009d','notice@0/ask@0','{"port":"rejected","value":"The first draft.","decisions":["rejected"],"kept":1,"note":"Shorter.","key":"notice@0/ask@0","node":"notice/ask","kind":"approval","scope":"notice@0/","position":[0,0,0,0],"shown":true,"noted_by":"ask","started":1798209088.1359563,"seconds":0.001}');
INSERT INTO "steps" VALUES(13,'16a9f771009d','notice@0/draft@1','{"value":"The second draft.","asked":"The pier closes.","key":"notice@0/draft@1","node":"notice/draft","kind":"agent","scope":"notice@0/","position":[0,0,1,0],"shown":true,"received":"notice@0/facts@0","started":1798209088.139313,"seconds":0.011}');
INSERT INTO "steps" VALUES(14,'03931af3ebd4','facts@0','{"value":"The pier closes.","key":"facts@0","node":"facts","kind":"input","scope":"","position":[0,0],"shown":true,"started":1798209094.548592,"seconds":0.001}');
INSERT INTO "steps" VALUES(15,'9e969347a36d','topic@0','{"value":"Tides.","key":"topic@0","node":"topic","kind":"input","scope":"","position":[0,0],"shown":true,"started":1798209094.556055}');
INSERT INTO "steps" VALUES(16,'03931af3ebd4','notice@0/facts@0','{"value":"The pier closes.","key":"notice@0/facts@0","node":"notice/facts","kind":"input","scope":"notice@0/","position":[0,0,0,0],"shown":true,"started":1798209094.5657096}');
INSERT INTO "steps" VALUES(17,'03931af3ebd4','heading@0','{"value":"THE PIER CLOSES.","key":"heading@0","node":"heading","kind":"python","scope":"","position":[0,0],"shown":true,"started":1798209094.5534217,"seconds":0.173}');
INSERT INTO "steps" VALUES(18,'03931af3ebd4','notice@0/draft@0','{"value":"The first draft.","asked":"The pier closes.","key":"notice@0/draft@0","node":"notice/draft","kind":"agent","scope":"notice@0/","position":[0,0,0,0],"shown":true,"received":"notice@0/facts@0","started":1798209094.5714738,"seconds":1.113}');
INSERT INTO "steps" VALUES(19,'9e969347a36d','research@0','{"value":"What research found.","key":"research@0","node":"research","kind":"agent","scope":"","position":[0,0],"shown":true,"started":1798209094.560021,"seconds":1.13}');
INSERT INTO "steps" VALUES(20,'0c6f28b515fa','news@0','{"value":[{"id":"https://example.com/ferry","title":"Ferry times change","url":"https://example.com/ferry?utm_source=feed","source":"Town","published":null,"text":""},{"id":"library","title":"Library opens on Sundays","url":null,"source":"Town","published":null,"text":""},{"id":"69c7726c8f5d6de1","title":"Harbour bridge is painted","url":null,"source":"Town","published":null,"text":""}],"fetched":{"written":["Town"],"sources":["Town"],"unread":[],"limit":20},"key":"news@0","node":"news","kind":"fetch","scope":"","position":[0,0],"shown":true,"started":1798209095.834681,"seconds":0.076}');
INSERT INTO "steps" VALUES(21,'0c6f28b515fa','best@0','{"value":[{"id":"https://example.com/ferry","title":"Ferry times change","url":"https://example.com/ferry?utm_source=feed","source":"Town","published":null,"text":"","sources":["Town"],"trend":"new"},{"id":"library","title":"Library opens on Sundays","url":null,"source":"Town","published":null,"text":"","sources":["Town"],"trend":"new"},{"id":"69c7726c8f5d6de1","title":"Harbour bridge is painted","url":null,"source":"Town","published":null,"text":"","sources":["Town"],"trend":"new"}],"key":"best@0","node":"best","kind":"rank","scope":"","position":[0,0],"shown":true,"started":1798209095.912037,"seconds":0.016}');
INSERT INTO "steps" VALUES(22,'0c6f28b515fa','each@0','{"value":[{"id":"https://example.com/ferry","title":"Ferry times change","url":"https://example.com/ferry?utm_source=feed","source":"Town","published":null,"text":"","sources":["Town"],"trend":"new"},{"id":"library","title":"Library opens on Sundays","url":null,"source":"Town","published":null,"text":"","sources":["Town"],"trend":"new"},{"id":"69c7726c8f5d6de1","title":"Harbour bridge is painted","url":null,"source":"Town","published":null,"text":"","sources":["Town"],"trend":"new"}],"tasks":[["summarise",{"id":"https://example.com/ferry","title":"Ferry times change","url":"https://example.com/ferry?utm_source=feed","source":"Town","published":null,"text":"","sources":["Town"],"trend":"new"}],["summarise",{"id":"library","title":"Library opens on Sundays","url":null,"source":"Town","published":null,"text":"","sources":["Town"],"trend":"new"}],["summarise",{"id":"69c7726c8f5d6de1","title":"Harbour bridge is painted","url":null,"source":"Town","published":null,"text":"","sources":["Town"],"trend":"new"}]],"key":"each@0","node":"each","kind":"map","scope":"","position":[0,0],"shown":true,"started":1798209095.9294913}');
INSERT INTO "steps" VALUES(23,'0c6f28b515fa','summarise@0#0','{"value":"In short.","key":"summarise@0#0","node":"summarise","kind":"agent","scope":"","position":[0,0],"shown":true,"origin":["each@0",0],"started":1798209095.931291,"seconds":0.024}');
INSERT INTO "steps" VALUES(24,'0c6f28b515fa','summarise@0#2','{"value":"In short.","key":"summarise@0#2","node":"summarise","kind":"agent","scope":"","position":[0,2],"shown":true,"origin":["each@0",2],"started":1798209095.9396112,"seconds":0.019}');
INSERT INTO "steps" VALUES(25,'0c6f28b515fa','summarise@0#1','{"value":"In short.","key":"summarise@0#1","node":"summarise","kind":"agent","scope":"","position":[0,1],"shown":true,"origin":["each@0",1],"started":1798209095.9393718,"seconds":0.021}');
INSERT INTO "steps" VALUES(26,'0c6f28b515fa','stories@0','{"value":[{"id":"https://example.com/ferry","title":"Ferry times change","url":"https://example.com/ferry?utm_source=feed","source":"Town","published":null,"text":"","sources":["Town"],"trend":"new","result":"In short."},{"id":"library","title":"Library opens on Sundays","url":null,"source":"Town","published":null,"text":"","sources":["Town"],"trend":"new","result":"In short."},{"id":"69c7726c8f5d6de1","title":"Harbour bridge is painted","url":null,"source":"Town","published":null,"text":"","sources":["Town"],"trend":"new","result":"In short."}],"key":"stories@0","node":"stories","kind":"join","scope":"","position":[0,0],"shown":true,"started":1798209095.9623566}');
INSERT INTO "steps" VALUES(27,'0c6f28b515fa','brief@0','{"value":"[Ferry times change](https://example.com/ferry?utm_source=feed): In short. (new)\nLibrary opens on Sundays: In short. (new)\nHarbour bridge is painted: In short. (new)\n","key":"brief@0","node":"brief","kind":"output","scope":"","position":[0,0],"shown":true,"started":1798209095.9641864,"seconds":0.002}');
CREATE TABLE stories (
	id INTEGER NOT NULL, 
	run_id TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	node TEXT NOT NULL, 
	kept TEXT NOT NULL, 
	others TEXT NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(run_id) REFERENCES runs (id), 
	CONSTRAINT stories_one_per_key UNIQUE (run_id, "key")
);
INSERT INTO "stories" VALUES(1,'0c6f28b515fa','best@0','best','[[1,[["Town","https://example.com/ferry?utm_source=feed","Ferry times change",null]],"02142c9ceb2b4c5dacccde24f8ce515a"],[1,[["Town",null,"Library opens on Sundays",null]],"187e08b96b66740939fc990d14641ffe"],[1,[["Town",null,"Harbour bridge is painted",null]],"a2e6323ef69edb6897a51e32de4ba101"]]','[]');
CREATE TABLE streams (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    "offset" INTEGER NOT NULL, function_id INTEGER NOT NULL DEFAULT 0, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key, "offset"),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE tool_calls (
	id INTEGER NOT NULL, 
	run_id TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	call TEXT NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(run_id) REFERENCES runs (id)
);
CREATE TABLE workers (
	name TEXT NOT NULL, 
	process TEXT NOT NULL, 
	url TEXT, 
	started BIGINT NOT NULL, 
	heartbeat BIGINT NOT NULL, 
	timeout INTEGER NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "workers" VALUES('local','old-host:26654','http://127.0.0.1:42857',1798209093110941,1798209093126824,30);
CREATE TABLE workflow_events (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events_history (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, function_id, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid)
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_input (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    inputs TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_input" VALUES('03931af3ebd4-29c1dd1a','{"namedArgs":{},"positionalArgs":["03931af3ebd4","03931af3ebd4-29c1dd1a"]}',1798209093000);
INSERT INTO "workflow_input" VALUES('9e969347a36d-79bbe35e','{"namedArgs":{},"positionalArgs":["9e969347a36d","9e969347a36d-79bbe35e"]}',1798209093000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_output" VALUES('03931af3ebd4-29c1dd1a','null',NULL,1798209095000);
CREATE TABLE workflow_schedules (
    schedule_id TEXT PRIMARY KEY,
    schedule_name TEXT NOT NULL UNIQUE,
    workflow_name TEXT NOT NULL,
    workflow_class_name TEXT,
    schedule TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'ACTIVE',
    context TEXT NOT NULL
, "last_fired_at" TEXT DEFAULT NULL, "automatic_backfill" BOOLEAN NOT NULL DEFAULT FALSE, "cron_timezone" TEXT DEFAULT NULL, "queue_name" TEXT DEFAULT NULL, "application_name" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL, "queue_partition_key" TEXT DEFAULT NULL);
CREATE TABLE workflow_status (
    workflow_uuid TEXT PRIMARY KEY,
    status TEXT,
    name TEXT,
    authenticated_user TEXT,
    assumed_role TEXT,
    authenticated_roles TEXT,
    request TEXT,
    output TEXT,
    error TEXT,
    executor_id TEXT,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    application_version TEXT,
    application_id TEXT,
    class_name TEXT DEFAULT NULL,
    config_name TEXT DEFAULT NULL,
    recovery_attempts INTEGER DEFAULT 0,
    queue_name TEXT,
    workflow_timeout_ms INTEGER,
    workflow_deadline_epoch_ms INTEGER,
    inputs TEXT,
    started_at_epoch_ms INTEGER,
    deduplication_id TEXT,
    priority INTEGER NOT NULL DEFAULT 0
, queue_partition_key TEXT, forked_from TEXT, "owner_xid" TEXT DEFAULT NULL, "parent_workflow_id" TEXT DEFAULT NULL, "serialization" TEXT DEFAULT NULL, "delay_until_epoch_ms" BIGINT DEFAULT NULL, "was_forked_from" BOOLEAN NOT NULL DEFAULT FALSE, "rate_limited" BOOLEAN NOT NULL DEFAULT FALSE, "completed_at" BIGINT, "attributes" TEXT, "schedule_name" TEXT, "debounce_deadline_epoch_ms" BIGINT DEFAULT NULL, "is_debounced" BOOLEAN NOT NULL DEFAULT FALSE, "application_name" TEXT DEFAULT NULL, "creator_xid" TEXT DEFAULT NULL, "suspend_key" TEXT DEFAULT NULL, "archive_pending" BOOLEAN DEFAULT NULL, "result_waiter_ids" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL);
INSERT INTO "workflow_status" VALUES('03931af3ebd4-29c1dd1a','SUCCESS','run',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798209093000,1798209095000,'1',NULL,NULL,NULL,1,'runs',NULL,NULL,NULL,1798209094000,NULL,0,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798209095000,'null',NULL,NULL,0,'cronograph','ce21e88f-2995-41af-b88a-fe0bba14718b',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('9e969347a36d-79bbe35e','PENDING','run',NULL,NULL,NULL,NULL,NULL,NULL,'local',1798209093000,1798209094000,'1',NULL,NULL,NULL,1,'runs',NULL,NULL,NULL,1798209094000,NULL,0,NULL,NULL,'6c084811-0bc4-4264-9c10-a1fc1d6b2732',NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'cronograph','6e9d8852-78dd-4987-959d-5ec05994bf83',NULL,NULL,NULL,NULL,NULL);
CREATE INDEX runs_by_created ON runs (created);
CREATE INDEX runs_by_schedule ON runs (schedule, created);
CREATE INDEX runs_by_schedule_and_status ON runs (schedule, status, created);
CREATE INDEX runs_by_snapshot ON runs (snapshot);
CREATE INDEX runs_by_status ON runs (status, created);
CREATE INDEX runs_by_workflow ON runs (workflow, created);
CREATE INDEX runs_to_prune ON runs (pruned, finished);
CREATE INDEX approvals_by_run ON approvals (run_id, "key");
CREATE INDEX calls_by_run ON calls (run_id, "key");
CREATE INDEX calls_by_schedule ON calls (schedule, at);
CREATE INDEX calls_by_time ON calls (at);
CREATE INDEX memory_by_place ON memory (place, id);
CREATE INDEX outbox_by_alert ON outbox (alert, created);
CREATE INDEX outbox_by_run ON outbox (run_id);
CREATE INDEX outbox_by_status ON outbox (status, next_attempt);
CREATE INDEX seen_by_run ON seen (run_id);
CREATE INDEX tool_calls_by_run ON tool_calls (run_id, "key");
CREATE INDEX workflow_status_created_at_index ON workflow_status (created_at);
CREATE INDEX idx_workflow_topic ON notifications (destination_uuid, topic);
CREATE INDEX "idx_workflow_status_delayed" ON "workflow_status" ("delay_until_epoch_ms") WHERE status = 'DELAYED';
CREATE INDEX "idx_workflow_status_forked_from" ON "workflow_status" ("forked_from") WHERE "forked_from" IS NOT NULL;
CREATE INDEX "idx_workflow_status_parent_workflow_id" ON "workflow_status" ("parent_workflow_id") WHERE "parent_workflow_id" IS NOT NULL;
CREATE UNIQUE INDEX "uq_workflow_status_dedup_id" ON "workflow_status" ("queue_name", "deduplication_id") WHERE "deduplication_id" IS NOT NULL;
CREATE INDEX "idx_workflow_status_pending" ON "workflow_status" ("created_at") WHERE "status" = 'PENDING';
CREATE INDEX "idx_workflow_status_failed" ON "workflow_status" ("status", "created_at") WHERE "status" IN ('ERROR', 'CANCELLED', 'MAX_RECOVERY_ATTEMPTS_EXCEEDED');
CREATE INDEX "idx_workflow_status_rate_limited" ON "workflow_status" ("queue_name", "started_at_epoch_ms") WHERE "rate_limited" = TRUE;
CREATE INDEX "idx_workflow_status_completed_at" ON "workflow_status" ("completed_at") WHERE "completed_at" IS NOT NULL;
CREATE INDEX "idx_workflow_status_started_at" ON "workflow_status" ("started_at_epoch_ms") WHERE "started_at_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_workflow_status_schedule_name" ON "workflow_status" ("schedule_name") WHERE "schedule_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_owner_version"
    ON application_versions ("application_name", "version_name")
    WHERE "application_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_unclaimed_version"
    ON application_versions ("version_name")
    WHERE "application_name" IS NULL;
CREATE INDEX idx_workflow_input_retention
    ON workflow_input (retention_timestamp);
CREATE INDEX idx_workflow_output_retention
    ON workflow_output (retention_timestamp);
CREATE INDEX idx_operation_outputs_retention
    ON operation_outputs (retention_timestamp);
CREATE INDEX "idx_workflow_status_in_flight_v2" ON "workflow_status" ("queue_name", "status", "priority", "created_at", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING');
CREATE INDEX "idx_workflow_status_partition_dequeue_v3" ON "workflow_status" ("queue_name", "status", "queue_partition_key", "priority", "created_at", "workflow_uuid", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING') AND "queue_partition_key" IS NOT NULL;
CREATE INDEX "idx_operation_outputs_completed_at_function_name_v2" ON "operation_outputs" ("completed_at_epoch_ms", "function_name", "application_name");
CREATE INDEX "idx_application_versions_timestamp" ON "application_versions" ("version_timestamp" DESC);
CREATE INDEX "idx_application_versions_owner_timestamp" ON "application_versions" ("application_name", "version_timestamp" DESC);
CREATE INDEX "idx_workflow_status_suspended" ON "workflow_status" ("delay_until_epoch_ms") WHERE "status" = 'SUSPENDED';
CREATE INDEX "idx_workflow_status_deadline_v2" ON "workflow_status" ("workflow_deadline_epoch_ms") WHERE "status" IN ('ENQUEUED', 'PENDING', 'DELAYED', 'SUSPENDED') AND "workflow_deadline_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_external_objects_store_created_at" ON "external_objects" ("store_id", "created_at");
CREATE INDEX "idx_workflow_status_archive_pending" ON "workflow_status" ("application_name", "completed_at", "workflow_uuid") WHERE "archive_pending" IS TRUE;
CREATE INDEX "idx_workflow_status_object" ON "workflow_status" ("object_name", "created_at", "application_name") WHERE "object_name" IS NOT NULL;
CREATE INDEX "idx_workflow_status_object_id" ON "workflow_status" ("object_id", "created_at", "application_name") WHERE "object_id" IS NOT NULL;
COMMIT;
