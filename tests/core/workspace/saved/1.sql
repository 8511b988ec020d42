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
INSERT INTO "names" VALUES('["session", "local", ""]','filter','f','f','flt_m5t4fysu','local','',0);
INSERT INTO "names" VALUES('["session", "local", ""]','object','o','o','obj_3subrfur','local','',0);
INSERT INTO "names" VALUES('["shared"]','object','kept','Kept','obj_3subrfur','local','',1);
INSERT INTO "names" VALUES('["session", "local", ""]','form','s','s','frm_u9qu75dv','local','',0);
INSERT INTO "names" VALUES('["session", "local", ""]','event','b','b','evt_h6nqtqap','local','',0);
INSERT INTO "names" VALUES('["session", "local", ""]','event','a','a','evt_q7b8shx7','local','',0);
INSERT INTO "names" VALUES('["session", "local", ""]','merge','mrg_rksk544y','mrg_rksk544y','mrg_zurxr6nt','local','',0);
INSERT INTO "names" VALUES('["shared"]','term:category','gadgets','gadgets','trm_wry64q7h','local','tech',1);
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
INSERT INTO "revisions" VALUES('flt_rx4qejzu','filter','local','','',0,'All products',1798522511,1801114511,'{"table":"products","conditions":[],"count":0}',NULL);
INSERT INTO "revisions" VALUES('flt_uy5sr3sv','filter','local','','flt_rx4qejzu',1,'category is ''tech''',1798522511,1801114511,'{"field":"category","operator":"equals","value":"tech"}',NULL);
INSERT INTO "revisions" VALUES('flt_96xmw87t','filter','local','','flt_uy5sr3sv',2,'stock is unknown or price is from 1 to 50 inclusive',1798522511,1801114511,'{"anyOf":[{"field":"stock","operator":"is_null"},{"field":"price","operator":"between","value":[1,50]}]}','{"table":"products","conditions":[{"field":"category","operator":"equals","value":"tech"},{"anyOf":[{"field":"stock","operator":"is_null"},{"field":"price","operator":"between","value":[1,50]}]}],"count":3}');
INSERT INTO "revisions" VALUES('flt_m5t4fysu','filter','local','','flt_96xmw87t',3,'sku is none of ''X''',1798522511,1801114511,'{"field":"sku","operator":"not_in","value":["X"]}',NULL);
INSERT INTO "revisions" VALUES('obj_9q6nx6sw','object','local','','',0,'New order',1798522511,1801114511,'{"schema":"order","draft":"new_9wg3d5zz","data":{"items":[]}}',NULL);
INSERT INTO "revisions" VALUES('obj_3subrfur','object','local','','obj_9q6nx6sw',1,'set customer_name, add /items/-',1798522511,1801114511,'{"values":{"customer_name":"Zo\u00eb"},"operations":[{"op":"add","path":"/items/-","value":{"sku":"prod_001"}}]}',NULL);
INSERT INTO "revisions" VALUES('frm_3yxxf6zq','form','local','','',0,'New supplier_setup',1798522511,1801114511,'{"form":"supplier_setup","draft":"new_jmkyka9z","answers":{}}',NULL);
INSERT INTO "revisions" VALUES('frm_bcydx6wq','form','local','','frm_3yxxf6zq',1,'Answered supplier, products, lead_time_days, sells_in_packs',1798522511,1801114511,'{"answers":{"supplier":"North","products":[{"sku":"TCH-AB-001","name":"AeroBuds Wireless Earbuds"}],"lead_time_days":3,"sells_in_packs":true}}',NULL);
INSERT INTO "revisions" VALUES('frm_ezphpuvs','form','local','','frm_bcydx6wq',2,'Went back to sells_in_packs',1798522511,1801114511,'{"back":["sells_in_packs"]}',NULL);
INSERT INTO "revisions" VALUES('frm_tzqxhgsn','form','local','','frm_ezphpuvs',3,'Answered sells_in_packs',1798522511,1801114511,'{"answers":{"sells_in_packs":false}}',NULL);
INSERT INTO "revisions" VALUES('frm_u9qu75dv','form','local','','frm_tzqxhgsn',4,'Skipped min_order',1798522511,1801114511,'{"answers":{"min_order":null}}',NULL);
INSERT INTO "revisions" VALUES('evt_wac4ma6v','event','local','','',0,'New stock_count',1798522511,1801114511,'{"schema":"stock_count","key_fields":["sku","location"],"draft":"new_2gmr5p8f","events":{}}',NULL);
INSERT INTO "revisions" VALUES('evt_9qx8hnxj','event','local','','evt_wac4ma6v',1,'Appended 1 event',1798522511,1801114511,'{"e_807a0f5e6f1c":{"at":"2026-12-29T05:35:11.918724+00:00","data":{"sku":"TCH-AB-001","quantity":1,"name":"AeroBuds Wireless Earbuds"}}}',NULL);
INSERT INTO "revisions" VALUES('evt_h6nqtqap','event','local','','evt_wac4ma6v',1,'Appended 1 event',1798522511,1801114511,'{"e_807a0f5e6f1c":{"at":"2026-12-29T05:35:11.926021+00:00","data":{"sku":"TCH-AB-001","quantity":2,"name":"AeroBuds Wireless Earbuds"}}}',NULL);
INSERT INTO "revisions" VALUES('mrg_56rtsjqj','merge','local','','evt_9qx8hnxj evt_h6nqtqap',0,'Merging evt_h6nqtqap into evt_9qx8hnxj',1798522511,1801114511,'{"target":"evt_9qx8hnxj","target_alias":"a","sources":["evt_h6nqtqap"],"names":{"a":"evt_9qx8hnxj","b":"evt_h6nqtqap"},"changes":{},"conflicts":["e_807a0f5e6f1c"],"ancestor":"evt_wac4ma6v","resolutions":{},"committed":null}',NULL);
INSERT INTO "revisions" VALUES('mrg_9xmdrpdx','merge','local','','mrg_56rtsjqj',1,'Resolved e_807a0f5e6f1c by accept_source',1798522511,1801114511,'{"resolutions":{"e_807a0f5e6f1c":{"how":"accept_source","entry":{"at":"2026-12-29T05:35:11.926021+00:00","data":{"sku":"TCH-AB-001","quantity":2,"name":"AeroBuds Wireless Earbuds"}}}}}',NULL);
INSERT INTO "revisions" VALUES('evt_q7b8shx7','event','local','','evt_9qx8hnxj evt_h6nqtqap',2,'Merged evt_h6nqtqap',1798522511,1801114511,'{"e_807a0f5e6f1c":{"at":"2026-12-29T05:35:11.926021+00:00","data":{"sku":"TCH-AB-001","quantity":2,"name":"AeroBuds Wireless Earbuds"}}}',NULL);
INSERT INTO "revisions" VALUES('mrg_zurxr6nt','merge','local','','mrg_9xmdrpdx',2,'Committed as evt_q7b8shx7',1798522511,1801114511,'{"committed":"evt_q7b8shx7"}',NULL);
INSERT INTO "revisions" VALUES('trm_wry64q7h','term','local','','',0,'''gadgets'' means tech',1798522511,1801114511,'{"namespace":"category","term":"gadgets","value":"tech"}',NULL);
CREATE TABLE workspace_format (
	version INTEGER NOT NULL
);
INSERT INTO "workspace_format" VALUES(1);
CREATE INDEX ix_revisions_user ON revisions (user);
COMMIT;
