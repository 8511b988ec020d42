BEGIN TRANSACTION;
CREATE TABLE names (
	scope TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	name TEXT NOT NULL, 
	spelling TEXT NOT NULL, 
	revision_id TEXT NOT NULL, 
	user TEXT NOT NULL, 
	description TEXT NOT NULL, 
	is_saved INTEGER NOT NULL, 
	PRIMARY KEY (scope, kind, name)
);
INSERT INTO "names" VALUES('["session", "local", ""]','filter','f','f','flt_5xcrjygx','local','',0);
INSERT INTO "names" VALUES('["session", "local", ""]','object','o','o','obj_79jhxv4y','local','',0);
INSERT INTO "names" VALUES('["shared"]','object','kept','Kept','obj_79jhxv4y','local','',1);
INSERT INTO "names" VALUES('["session", "local", ""]','form','s','s','frm_w2gy4yj2','local','',0);
INSERT INTO "names" VALUES('["session", "local", ""]','event','b','b','evt_s2msz3d9','local','',0);
INSERT INTO "names" VALUES('["session", "local", ""]','event','a','a','evt_p7stsjv4','local','',0);
INSERT INTO "names" VALUES('["session", "local", ""]','merge','mrg_pebv6zfa','mrg_pebv6zfa','mrg_wfr35mv3','local','',0);
INSERT INTO "names" VALUES('["shared"]','term:category','gadgets','gadgets','trm_bvbcpquc','local','tech',1);
CREATE TABLE revisions (
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	user TEXT NOT NULL, 
	session TEXT NOT NULL, 
	parents TEXT NOT NULL, 
	depth INTEGER NOT NULL, 
	summary TEXT NOT NULL, 
	created_at INTEGER NOT NULL, 
	expires_at INTEGER NOT NULL, 
	step TEXT NOT NULL, 
	squashed TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "revisions" VALUES('flt_umw8ck76','filter','local','','',0,'All products',1798519505,1801111505,'{"table":"products","conditions":[],"count":0}',NULL);
INSERT INTO "revisions" VALUES('flt_3g5pmbg9','filter','local','','flt_umw8ck76',1,'category is ''tech''',1798519505,1801111505,'{"field":"category","operator":"equals","value":"tech"}',NULL);
INSERT INTO "revisions" VALUES('flt_2zytw65t','filter','local','','flt_3g5pmbg9',2,'stock is unknown or price is from 1 to 50 inclusive',1798519505,1801111505,'{"anyOf":[{"field":"stock","operator":"is_null"},{"field":"price","operator":"between","value":[1,50]}]}','{"table":"products","conditions":[{"field":"category","operator":"equals","value":"tech"},{"anyOf":[{"field":"stock","operator":"is_null"},{"field":"price","operator":"between","value":[1,50]}]}],"count":3}');
INSERT INTO "revisions" VALUES('flt_5xcrjygx','filter','local','','flt_2zytw65t',3,'sku is none of ''X''',1798519505,1801111505,'{"field":"sku","operator":"not_in","value":["X"]}',NULL);
INSERT INTO "revisions" VALUES('obj_6336ur4w','object','local','','',0,'New order',1798519505,1801111505,'{"schema":"order","draft":"new_mbjpqjgd","data":{"items":[]}}',NULL);
INSERT INTO "revisions" VALUES('obj_79jhxv4y','object','local','','obj_6336ur4w',1,'set customer_name, add /items/-',1798519505,1801111505,'{"values":{"customer_name":"Zo\u00eb"},"operations":[{"op":"add","path":"/items/-","value":{"sku":"prod_001"}}]}',NULL);
INSERT INTO "revisions" VALUES('frm_e2vrq63w','form','local','','',0,'New supplier_setup',1798519505,1801111505,'{"form":"supplier_setup","draft":"new_scqbk2r8","answers":{}}',NULL);
INSERT INTO "revisions" VALUES('frm_s2a83zwe','form','local','','frm_e2vrq63w',1,'Answered supplier, products, lead_time_days, sells_in_packs',1798519505,1801111505,'{"answers":{"supplier":"North","products":[{"sku":"TCH-AB-001","name":"AeroBuds Wireless Earbuds"}],"lead_time_days":3,"sells_in_packs":true}}',NULL);
INSERT INTO "revisions" VALUES('frm_e26fvn7m','form','local','','frm_s2a83zwe',2,'Went back to sells_in_packs',1798519505,1801111505,'{"back":["sells_in_packs"]}',NULL);
INSERT INTO "revisions" VALUES('frm_3dsep7pn','form','local','','frm_e26fvn7m',3,'Answered sells_in_packs',1798519505,1801111505,'{"answers":{"sells_in_packs":false}}',NULL);
INSERT INTO "revisions" VALUES('frm_w2gy4yj2','form','local','','frm_3dsep7pn',4,'Skipped min_order',1798519505,1801111505,'{"answers":{"min_order":null}}',NULL);
INSERT INTO "revisions" VALUES('evt_kgj7b2vx','event','local','','',0,'New stock_count',1798519505,1801111505,'{"schema":"stock_count","key_fields":["sku","location"],"draft":"new_s7nm69h5","events":{}}',NULL);
INSERT INTO "revisions" VALUES('evt_ssemjyaq','event','local','','evt_kgj7b2vx',1,'Appended 1 event',1798519505,1801111505,'{"e_807a0f5e6f1c":{"at":"2026-12-29T04:45:05.755957+00:00","data":{"sku":"TCH-AB-001","quantity":1,"name":"AeroBuds Wireless Earbuds"}}}',NULL);
INSERT INTO "revisions" VALUES('evt_s2msz3d9','event','local','','evt_kgj7b2vx',1,'Appended 1 event',1798519505,1801111505,'{"e_807a0f5e6f1c":{"at":"2026-12-29T04:45:05.762425+00:00","data":{"sku":"TCH-AB-001","quantity":2,"name":"AeroBuds Wireless Earbuds"}}}',NULL);
INSERT INTO "revisions" VALUES('mrg_sbm8aqbg','merge','local','','evt_ssemjyaq evt_s2msz3d9',0,'Merging evt_s2msz3d9 into evt_ssemjyaq',1798519505,1801111505,'{"target":"evt_ssemjyaq","target_alias":"a","sources":["evt_s2msz3d9"],"changes":{},"conflicts":["e_807a0f5e6f1c"],"ancestor":"evt_kgj7b2vx","resolutions":{},"committed":null}',NULL);
INSERT INTO "revisions" VALUES('mrg_q29q54km','merge','local','','mrg_sbm8aqbg',1,'Resolved e_807a0f5e6f1c by accept_source',1798519505,1801111505,'{"resolutions":{"e_807a0f5e6f1c":{"how":"accept_source","entry":{"at":"2026-12-29T04:45:05.762425+00:00","data":{"sku":"TCH-AB-001","quantity":2,"name":"AeroBuds Wireless Earbuds"}}}}}',NULL);
INSERT INTO "revisions" VALUES('evt_p7stsjv4','event','local','','evt_ssemjyaq evt_s2msz3d9',2,'Merged evt_s2msz3d9',1798519505,1801111505,'{"e_807a0f5e6f1c":{"at":"2026-12-29T04:45:05.762425+00:00","data":{"sku":"TCH-AB-001","quantity":2,"name":"AeroBuds Wireless Earbuds"}}}',NULL);
INSERT INTO "revisions" VALUES('mrg_wfr35mv3','merge','local','','mrg_q29q54km',2,'Committed as evt_p7stsjv4',1798519505,1801111505,'{"committed":"evt_p7stsjv4"}',NULL);
INSERT INTO "revisions" VALUES('trm_bvbcpquc','term','local','','',0,'''gadgets'' means tech',1798519505,1801111505,'{"namespace":"category","term":"gadgets","value":"tech"}',NULL);
CREATE TABLE workspace_format (
	version INTEGER NOT NULL
);
INSERT INTO "workspace_format" VALUES(1);
CREATE INDEX ix_revisions_user ON revisions (user);
COMMIT;
