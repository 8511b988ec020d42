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
INSERT INTO "names" VALUES('["session", "local", ""]','filter','f','f','flt_xkk26r6k','local','',0);
INSERT INTO "names" VALUES('["session", "local", ""]','object','o','o','obj_9jwzhzvf','local','',0);
INSERT INTO "names" VALUES('["shared"]','object','kept','Kept','obj_9jwzhzvf','local','',1);
INSERT INTO "names" VALUES('["session", "local", ""]','form','s','s','frm_d25xhdqb','local','',0);
INSERT INTO "names" VALUES('["session", "local", ""]','event','b','b','evt_q89qrj7t','local','',0);
INSERT INTO "names" VALUES('["session", "local", ""]','event','a','a','evt_mmqxxfhz','local','',0);
INSERT INTO "names" VALUES('["session", "local", ""]','merge','mrg_j2udk5xb','mrg_j2udk5xb','mrg_p7ujs7fm','local','',0);
INSERT INTO "names" VALUES('["shared"]','term:category','gadgets','gadgets','trm_6qes3dv4','local','tech',1);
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
INSERT INTO "revisions" VALUES('flt_5ye8z8cg','filter','local','','',0,'All products',1798520518,1801112518,'{"table":"products","conditions":[],"count":0}',NULL);
INSERT INTO "revisions" VALUES('flt_hudzsq23','filter','local','','flt_5ye8z8cg',1,'category is ''tech''',1798520518,1801112518,'{"field":"category","operator":"equals","value":"tech"}',NULL);
INSERT INTO "revisions" VALUES('flt_3gc3qrr2','filter','local','','flt_hudzsq23',2,'stock is unknown or price is from 1 to 50 inclusive',1798520518,1801112518,'{"anyOf":[{"field":"stock","operator":"is_null"},{"field":"price","operator":"between","value":[1,50]}]}','{"table":"products","conditions":[{"field":"category","operator":"equals","value":"tech"},{"anyOf":[{"field":"stock","operator":"is_null"},{"field":"price","operator":"between","value":[1,50]}]}],"count":3}');
INSERT INTO "revisions" VALUES('flt_xkk26r6k','filter','local','','flt_3gc3qrr2',3,'sku is none of ''X''',1798520518,1801112518,'{"field":"sku","operator":"not_in","value":["X"]}',NULL);
INSERT INTO "revisions" VALUES('obj_c4egwbwu','object','local','','',0,'New order',1798520518,1801112518,'{"schema":"order","draft":"new_nyrxa9bm","data":{"items":[]}}',NULL);
INSERT INTO "revisions" VALUES('obj_9jwzhzvf','object','local','','obj_c4egwbwu',1,'set customer_name, add /items/-',1798520518,1801112518,'{"values":{"customer_name":"Zo\u00eb"},"operations":[{"op":"add","path":"/items/-","value":{"sku":"prod_001"}}]}',NULL);
INSERT INTO "revisions" VALUES('frm_qmp6jqbk','form','local','','',0,'New supplier_setup',1798520518,1801112518,'{"form":"supplier_setup","draft":"new_7tgj2z6k","answers":{}}',NULL);
INSERT INTO "revisions" VALUES('frm_e7ypn282','form','local','','frm_qmp6jqbk',1,'Answered supplier, products, lead_time_days, sells_in_packs',1798520518,1801112518,'{"answers":{"supplier":"North","products":[{"sku":"TCH-AB-001","name":"AeroBuds Wireless Earbuds"}],"lead_time_days":3,"sells_in_packs":true}}',NULL);
INSERT INTO "revisions" VALUES('frm_sws765td','form','local','','frm_e7ypn282',2,'Went back to sells_in_packs',1798520518,1801112518,'{"back":["sells_in_packs"]}',NULL);
INSERT INTO "revisions" VALUES('frm_cr6w655f','form','local','','frm_sws765td',3,'Answered sells_in_packs',1798520518,1801112518,'{"answers":{"sells_in_packs":false}}',NULL);
INSERT INTO "revisions" VALUES('frm_d25xhdqb','form','local','','frm_cr6w655f',4,'Skipped min_order',1798520518,1801112518,'{"answers":{"min_order":null}}',NULL);
INSERT INTO "revisions" VALUES('evt_9dedtstg','event','local','','',0,'New stock_count',1798520518,1801112518,'{"schema":"stock_count","key_fields":["sku","location"],"draft":"new_78eb6sfh","events":{}}',NULL);
INSERT INTO "revisions" VALUES('evt_4bp55pu4','event','local','','evt_9dedtstg',1,'Appended 1 event',1798520518,1801112518,'{"e_807a0f5e6f1c":{"at":"2026-12-29T05:01:58.542608+00:00","data":{"sku":"TCH-AB-001","quantity":1,"name":"AeroBuds Wireless Earbuds"}}}',NULL);
INSERT INTO "revisions" VALUES('evt_q89qrj7t','event','local','','evt_9dedtstg',1,'Appended 1 event',1798520518,1801112518,'{"e_807a0f5e6f1c":{"at":"2026-12-29T05:01:58.549313+00:00","data":{"sku":"TCH-AB-001","quantity":2,"name":"AeroBuds Wireless Earbuds"}}}',NULL);
INSERT INTO "revisions" VALUES('mrg_fek5wbyg','merge','local','','evt_4bp55pu4 evt_q89qrj7t',0,'Merging evt_q89qrj7t into evt_4bp55pu4',1798520518,1801112518,'{"target":"evt_4bp55pu4","target_alias":"a","sources":["evt_q89qrj7t"],"names":{"a":"evt_4bp55pu4","b":"evt_q89qrj7t"},"changes":{},"conflicts":["e_807a0f5e6f1c"],"ancestor":"evt_9dedtstg","resolutions":{},"committed":null}',NULL);
INSERT INTO "revisions" VALUES('mrg_unz3t56c','merge','local','','mrg_fek5wbyg',1,'Resolved e_807a0f5e6f1c by accept_source',1798520518,1801112518,'{"resolutions":{"e_807a0f5e6f1c":{"how":"accept_source","entry":{"at":"2026-12-29T05:01:58.549313+00:00","data":{"sku":"TCH-AB-001","quantity":2,"name":"AeroBuds Wireless Earbuds"}}}}}',NULL);
INSERT INTO "revisions" VALUES('evt_mmqxxfhz','event','local','','evt_4bp55pu4 evt_q89qrj7t',2,'Merged evt_q89qrj7t',1798520518,1801112518,'{"e_807a0f5e6f1c":{"at":"2026-12-29T05:01:58.549313+00:00","data":{"sku":"TCH-AB-001","quantity":2,"name":"AeroBuds Wireless Earbuds"}}}',NULL);
INSERT INTO "revisions" VALUES('mrg_p7ujs7fm','merge','local','','mrg_unz3t56c',2,'Committed as evt_mmqxxfhz',1798520518,1801112518,'{"committed":"evt_mmqxxfhz"}',NULL);
INSERT INTO "revisions" VALUES('trm_6qes3dv4','term','local','','',0,'''gadgets'' means tech',1798520518,1801112518,'{"namespace":"category","term":"gadgets","value":"tech"}',NULL);
CREATE TABLE workspace_format (
	version INTEGER NOT NULL
);
INSERT INTO "workspace_format" VALUES(1);
CREATE INDEX ix_revisions_user ON revisions (user);
COMMIT;
