BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY);
INSERT INTO "alembic_version" VALUES('0006');
CREATE TABLE archive (
	id INTEGER NOT NULL, 
	change_id INTEGER NOT NULL, 
	table_name TEXT NOT NULL, 
	rows JSON NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT fk_archive_change_id FOREIGN KEY(change_id) REFERENCES changes (id) DEFERRABLE INITIALLY DEFERRED
);
INSERT INTO "archive" VALUES(1,2,'orders','[{"id": 2, "lookup": "2", "platform": "table", "number": "2", "source_id": "", "placed_at": "2025-01-06T00:00:00", "updated_at": "2025-01-06T00:00:00", "cancelled_at": "", "status": "delivered", "payment_status": "", "channel": "", "discount_code": "", "currency": "USD", "day": 20094, "priced": 1, "customer_id": 0, "buyer_name": "", "buyer_search": "", "email": "", "city": "", "region": "", "country": "", "shipping": 0, "tax": 0, "adjustments": 0, "total": 1000, "payment_ids": null, "stated_status": null, "as_stated": null, "stated_customer": null, "location": "", "payment_method": "", "customer_type": "", "order_type": "", "rate": "", "fingerprint": 0, "change_id": 1}]');
INSERT INTO "archive" VALUES(2,2,'order_lines','[{"order_id": 2, "position": 0, "item_id": 1, "quantity": 1, "unit_price": 10000000, "units": 1, "gross": 1000, "discounts": 0, "returns": 0, "unshipped": null, "written_off": null, "compare_at": null}]');
INSERT INTO "archive" VALUES(3,2,'listings','[{"id": 1, "origin": "table", "key": "A", "first_observed_at": "2026-12-31T23:01:10", "observed_at": "2026-12-31T23:01:10", "facts": {"costs": [["2026-12-31T23:01:10", 1, "", 4000000]], "sku": "A", "title": "Article A", "category": "tools", "tags": ["new"], "price": 12500000, "cost": 4000000}, "change_id": 1}]');
CREATE TABLE catalogue_exports (
	id INTEGER NOT NULL, 
	origin TEXT NOT NULL, 
	at TEXT NOT NULL, 
	listing_ids JSON NOT NULL, 
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "catalogue_exports" VALUES(1,'table','2026-12-31T23:01:10','[1]',1);
INSERT INTO "catalogue_exports" VALUES(2,'table','2026-12-31T23:01:11','[1]',2);
CREATE TABLE changes (
	id INTEGER NOT NULL, 
	at TEXT NOT NULL, 
	actor TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	summary TEXT NOT NULL, 
	currency_before TEXT NOT NULL, 
	undone_by INTEGER, 
	subjects JSON, 
	PRIMARY KEY (id)
);
INSERT INTO "changes" VALUES(1,'2026-12-31T23:01:10+00:00','python','import','Imported test records','XXX',NULL,'[]');
INSERT INTO "changes" VALUES(2,'2026-12-31T23:01:11+00:00','python','import','Imported test records','USD',NULL,'[]');
INSERT INTO "changes" VALUES(3,'2026-12-31T23:01:14+00:00','python','link','Linked WooCommerce (Fake & Sons)','USD',NULL,'[]');
INSERT INTO "changes" VALUES(4,'2026-12-31T23:01:16+00:00','python','sync','Synced WooCommerce: orders 2 new; products 1 new','USD',NULL,'[]');
INSERT INTO "changes" VALUES(5,'2026-12-31T23:01:17+00:00','python','copy','Copied from mine','USD',NULL,'[]');
INSERT INTO "changes" VALUES(6,'2026-12-31T23:01:17+00:00','python','edit','Marked as fee: Article B','USD',NULL,'["product B"]');
INSERT INTO "changes" VALUES(7,'2026-12-31T23:01:17+00:00','test','order','Simulated order ord_myc647oc_mue_1 of 2 units','USD',NULL,'["product A"]');
INSERT INTO "changes" VALUES(8,'2026-12-31T23:01:18+00:00','test','edit','Updated stock, cost, supplier, case pack, lead time days of Article A, Kiln','USD',NULL,'["product A", "supplier kiln"]');
INSERT INTO "changes" VALUES(9,'2026-12-31T23:01:18+00:00','test','purchase','Made PO-0001 for 12 units from Kiln','USD',NULL,'["PO-0001"]');
INSERT INTO "changes" VALUES(10,'2026-12-31T23:01:18+00:00','test','delivery','Received 5 units of PO-0001','USD',NULL,'["PO-0001", "product A"]');
INSERT INTO "changes" VALUES(11,'2026-12-31T23:01:18+00:00','python','edit','Set unshipped hours, working days','USD',NULL,'["setting thresholds"]');
INSERT INTO "changes" VALUES(12,'2026-12-31T23:01:18+00:00','test','escalation','Escalated order 4','USD',NULL,'["order table 4"]');
INSERT INTO "changes" VALUES(13,'2026-12-31T23:01:19+00:00','python','escalation','Resolved the escalation of order 4','USD',NULL,'["order table 4"]');
INSERT INTO "changes" VALUES(14,'2026-12-31T23:01:19+00:00','test','escalation','Escalated order 4','USD',NULL,'["order table 4"]');
CREATE TABLE contacts (
	id INTEGER NOT NULL, 
	customer_id INTEGER NOT NULL, 
	at TEXT NOT NULL, 
	name TEXT NOT NULL, 
	email TEXT NOT NULL, 
	city TEXT NOT NULL, 
	region TEXT NOT NULL, 
	country TEXT NOT NULL, 
	stated_customer INTEGER, 
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "contacts" VALUES(1,2,'2025-02-03T00:00:00','Never Ordered','never@example.com','','','DE',NULL,2);
CREATE TABLE costs (
	id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	platform TEXT NOT NULL, 
	category TEXT NOT NULL, 
	lookup TEXT NOT NULL, 
	name TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	description TEXT NOT NULL, 
	currency TEXT NOT NULL, 
	stated_at TEXT NOT NULL, 
	file TEXT NOT NULL, 
	joined_to TEXT NOT NULL, 
	day INTEGER NOT NULL, 
	last_day INTEGER NOT NULL, 
	amount BIGINT NOT NULL, 
	paid BIGINT, 
	order_id INTEGER NOT NULL, 
	change_id INTEGER NOT NULL, 
	source_id TEXT DEFAULT '' NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_costs_key UNIQUE ("key")
);
CREATE TABLE customer_countries (
	country TEXT NOT NULL, 
	customers INTEGER NOT NULL, 
	PRIMARY KEY (country)
);
INSERT INTO "customer_countries" VALUES('DE',4);
INSERT INTO "customer_countries" VALUES('',1);
CREATE TABLE customers (
	id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	latest_order INTEGER, 
	country TEXT, 
	first_order INTEGER, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_customers_key UNIQUE ("key")
);
INSERT INTO "customers" VALUES(1,'email:330498c5d9ea09a2',1,'DE',1);
INSERT INTO "customers" VALUES(2,'email:1d5eac7de1f1d984',NULL,'DE',NULL);
INSERT INTO "customers" VALUES(3,'email:1d6a7ed25a347473',5,'DE',5);
INSERT INTO "customers" VALUES(4,'email:cc3db3f4952b567f',6,'DE',6);
INSERT INTO "customers" VALUES(5,'name:ada',7,'',7);
CREATE TABLE deliveries (
	id INTEGER NOT NULL, 
	purchase_order_id INTEGER NOT NULL, 
	at TEXT NOT NULL, 
	reference TEXT NOT NULL, 
	quantities JSON NOT NULL, 
	adds_stock INTEGER NOT NULL, 
	closes INTEGER NOT NULL, 
	change_id INTEGER NOT NULL, 
	on_hand JSON, 
	freight_and_duty BIGINT DEFAULT '0' NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT fk_deliveries_purchase_order_id FOREIGN KEY(purchase_order_id) REFERENCES purchase_orders (id) DEFERRABLE INITIALLY DEFERRED
);
INSERT INTO "deliveries" VALUES(1,1,'2026-12-31T23:01:18','D1','[5]',1,0,10,'[3]',0);
CREATE TABLE escalations (
	id INTEGER NOT NULL, 
	platform TEXT NOT NULL, 
	number TEXT NOT NULL, 
	cause TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	at TEXT NOT NULL, 
	actor TEXT NOT NULL, 
	change_id INTEGER NOT NULL, 
	resolved_at TEXT, 
	resolution TEXT, 
	resolved_by INTEGER, 
	PRIMARY KEY (id)
);
INSERT INTO "escalations" VALUES(1,'table','4','not_shipped','It has been unshipped for 4,672 hours of working days, past the 48 allowed.','2026-12-31T23:01:18','test',12,'2026-12-31T23:01:19','Rang the carrier',13);
INSERT INTO "escalations" VALUES(2,'table','4','not_shipped','Still here','2026-12-31T23:01:19','test',14,NULL,NULL,NULL);
CREATE TABLE fulfilments (
	order_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	stage TEXT NOT NULL, 
	at TEXT NOT NULL, 
	carrier TEXT NOT NULL, 
	tracking TEXT NOT NULL, 
	error TEXT NOT NULL, 
	PRIMARY KEY (order_id, position), 
	CONSTRAINT fk_fulfilments_order_id FOREIGN KEY(order_id) REFERENCES orders (id) DEFERRABLE INITIALLY DEFERRED
)
 WITHOUT ROWID

;
INSERT INTO "fulfilments" VALUES(1,0,'shipped','2025-02-03T00:00:00','Post','123','');
INSERT INTO "fulfilments" VALUES(5,0,'shipped','2026-12-01T15:01:13-08:00','','','');
CREATE TABLE items (
	id INTEGER NOT NULL, 
	sku TEXT NOT NULL, 
	name TEXT NOT NULL, 
	source_product TEXT NOT NULL, 
	category TEXT NOT NULL, 
	vendor TEXT NOT NULL, 
	ships INTEGER NOT NULL, 
	size TEXT, 
	color TEXT, 
	tags TEXT DEFAULT '' NOT NULL, 
	supplier TEXT DEFAULT '' NOT NULL, 
	kind TEXT DEFAULT '' NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "items" VALUES(1,'A','Article A','','','',1,NULL,NULL,'','','');
INSERT INTO "items" VALUES(2,'B','Article B','','','',1,NULL,NULL,'','','');
INSERT INTO "items" VALUES(3,'S1001','Article 1001','woocommerce:1001','','',1,NULL,NULL,'','','');
INSERT INTO "items" VALUES(4,'A','Article A','A','tools','',1,NULL,NULL,'','','');
CREATE TABLE ledger_blocks (
	id INTEGER NOT NULL, 
	last_order INTEGER NOT NULL, 
	first_day INTEGER NOT NULL, 
	last_day INTEGER NOT NULL, 
	first_order_day INTEGER, 
	last_order_day INTEGER, 
	newest TEXT NOT NULL, 
	unrated TEXT NOT NULL, 
	documents INTEGER NOT NULL, 
	lines INTEGER NOT NULL, 
	line_rows INTEGER NOT NULL, 
	counted INTEGER NOT NULL, 
	cancelled INTEGER NOT NULL, 
	foreign_currency INTEGER NOT NULL, 
	unpriced INTEGER NOT NULL, 
	simulated INTEGER NOT NULL, 
	undated_refunds INTEGER NOT NULL, 
	spread_refunds INTEGER NOT NULL, 
	timed INTEGER NOT NULL, 
	compare_at_prices INTEGER NOT NULL, 
	converted INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "ledger_blocks" VALUES(1,7,20093,20818,20093,20818,'2026-12-21T16:01:13-08:00','',7,9,9,6,1,0,0,1,0,1,3,0,1);
CREATE TABLE ledger_columns (
	block INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	dtype TEXT NOT NULL, 
	step INTEGER NOT NULL, 
	data BLOB NOT NULL, 
	PRIMARY KEY (block, name)
);
INSERT INTO "ledger_columns" VALUES(0,'amounts','',1,X'');
INSERT INTO "ledger_columns" VALUES(0,'about','',1,X'5B5B5D2C205B5D2C207B7D2C205B5D2C207B7D2C205B5D5D');
INSERT INTO "ledger_columns" VALUES(1,'order_id','<u1',1,X'01020304050607010506');
INSERT INTO "ledger_columns" VALUES(1,'day','<u2',1,X'7D4E7E4EB44EA14E3451485152519A4E48514851');
INSERT INTO "ledger_columns" VALUES(1,'minute','<u2',1,X'00000000000000008603860366050000C2038603');
INSERT INTO "ledger_columns" VALUES(1,'customer','<u1',1,X'01000000030405010304');
INSERT INTO "ledger_columns" VALUES(1,'own_shipping','<i2',1,X'900100000000000000000000000091FF00000000');
INSERT INTO "ledger_columns" VALUES(1,'own_tax','<i2',1,X'01020000000000002B04C901000072FFF6FE1CFF');
INSERT INTO "ledger_columns" VALUES(1,'is_converted','<u1',1,X'00000100000000000000');
INSERT INTO "ledger_columns" VALUES(1,'country','<u1',1,X'01000000010100010101');
INSERT INTO "ledger_columns" VALUES(1,'region','<u1',1,X'02000000020200020202');
INSERT INTO "ledger_columns" VALUES(1,'city','<u1',1,X'03000000030300030303');
INSERT INTO "ledger_columns" VALUES(1,'channel','<u1',1,X'0000000008080A000808');
INSERT INTO "ledger_columns" VALUES(1,'currency','<u1',1,X'04040704040404040404');
INSERT INTO "ledger_columns" VALUES(1,'payment_method','<u1',1,X'05000000090900050909');
INSERT INTO "ledger_columns" VALUES(1,'discount_code','<u1',1,X'06000000000000060000');
INSERT INTO "ledger_columns" VALUES(1,'status','<u1',1,X'02040200010000020100');
INSERT INTO "ledger_columns" VALUES(1,'is_void','<u1',1,X'00010000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'is_counted','<u1',1,X'01000101010101000000');
INSERT INTO "ledger_columns" VALUES(1,'is_cancelled','<u1',1,X'00010000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'is_simulated','<u1',1,X'00000000000001000000');
INSERT INTO "ledger_columns" VALUES(1,'is_table','<u1',1,X'01010101000000010000');
INSERT INTO "ledger_columns" VALUES(1,'customer_type','<u1',1,X'01000000010101010101');
INSERT INTO "ledger_columns" VALUES(1,'is_live','<u1',1,X'01000101010101010101');
INSERT INTO "ledger_columns" VALUES(1,'is_refund','<u1',1,X'00000000000000010101');
INSERT INTO "ledger_columns" VALUES(1,'line.entry','<u1',1,X'00000102030404050607070809');
INSERT INTO "ledger_columns" VALUES(1,'line.item','<u1',1,X'01020101010303030401020303');
INSERT INTO "ledger_columns" VALUES(1,'line.price','<i4',1,X'20BCBE00404B4C0080969800F8DB9E00809698005066CB005066CB005066CB00405DC60000000000000000000000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'line.is_listed','<u1',1,X'01010101010101010100000000');
INSERT INTO "ledger_columns" VALUES(1,'line.quantity','<i1',1000000,X'0201000101030102020000FFFF');
INSERT INTO "ledger_columns" VALUES(1,'line.charged','<u2',1,X'C409F40100001104E8039F0F35056A0A280A0000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'line.taken_off','<u2',1,X'FA003200000000000000000000007C0100000000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'line.paid_back','<u2',1,X'0000000000000000000000000000000000006F027C0035057704');
INSERT INTO "ledger_columns" VALUES(1,'units','<i1',1000000,X'0200010104020200FFFF');
INSERT INTO "ledger_columns" VALUES(1,'gross_sales','<u2',1,X'B80B00001104E803D4146A0A280A000000000000');
INSERT INTO "ledger_columns" VALUES(1,'discounts','<u2',1,X'2C0100000000000000007C010000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'returns','<u2',1,X'0000000000000000000000000000EB0235057704');
INSERT INTO "ledger_columns" VALUES(1,'net_sales','<i2',1,X'8C0A00001104E803D414EE08280A15FDCBFA89FB');
INSERT INTO "ledger_columns" VALUES(1,'shipping','<i2',1,X'900100000000000000000000000091FF00000000');
INSERT INTO "ledger_columns" VALUES(1,'tax','<i2',1,X'01020000000000002B04C901000072FFF6FE1CFF');
INSERT INTO "ledger_columns" VALUES(1,'units_returned','<u1',1000000,X'00000000000000000101');
INSERT INTO "ledger_columns" VALUES(1,'net_quantity','<i1',1000000,X'0300010104020200FFFF');
INSERT INTO "ledger_columns" VALUES(1,'units_sold','<u1',1000000,X'02000101040202000000');
INSERT INTO "ledger_columns" VALUES(1,'other_sales','<u2',1,X'F401000000000000000000000000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'whole_cost','<i2',1,X'2003000090019001F00678035203000044FE44FE');
INSERT INTO "ledger_columns" VALUES(1,'uncosted_sales','<i2',1,X'C20100000000000000000000000084FF00000000');
INSERT INTO "ledger_columns" VALUES(1,'line_rows','<u1',1,X'02010101020101000000');
INSERT INTO "ledger_columns" VALUES(1,'counted_rows','<u1',1,X'02000101020101000000');
INSERT INTO "ledger_columns" VALUES(1,'orders','<u1',1,X'01000101010101000000');
INSERT INTO "ledger_columns" VALUES(1,'selling_orders','<u1',1,X'01000101010101000000');
INSERT INTO "ledger_columns" VALUES(1,'documents','<u1',1,X'01010101010101000000');
INSERT INTO "ledger_columns" VALUES(1,'cancelled','<u1',1,X'00010000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'converted','<u1',1,X'00000100000000000000');
INSERT INTO "ledger_columns" VALUES(1,'imported','<u1',1,X'01010101010100000000');
INSERT INTO "ledger_columns" VALUES(1,'line.units','<i1',1000000,X'0200000101030102020000FFFF');
INSERT INTO "ledger_columns" VALUES(1,'line.gross_sales','<u2',1,X'C409F40100001104E8039F0F35056A0A280A0000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'line.discounts','<u2',1,X'FA003200000000000000000000007C0100000000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'line.returns','<u2',1,X'0000000000000000000000000000000000006F027C0035057704');
INSERT INTO "ledger_columns" VALUES(1,'line.net_sales','<i2',1,X'CA08C20100001104E8039F0F3505EE08280A91FD84FFCBFA89FB');
INSERT INTO "ledger_columns" VALUES(1,'line.shipping','<i2',1,X'4D0143000000000000000000000000000000A3FFEEFF00000000');
INSERT INTO "ledger_columns" VALUES(1,'line.tax','<i2',1,X'AC01550000000000000020030B01C90100008AFFE8FFF6FE1CFF');
INSERT INTO "ledger_columns" VALUES(1,'line.units_returned','<u1',1000000,X'00000000000000000000000101');
INSERT INTO "ledger_columns" VALUES(1,'line.net_quantity','<i1',1000000,X'0201000101030102020000FFFF');
INSERT INTO "ledger_columns" VALUES(1,'line.units_sold','<u1',1000000,X'02000001010301020200000000');
INSERT INTO "ledger_columns" VALUES(1,'line.other_sales','<u2',1,X'0000F40100000000000000000000000000000000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'line.whole_cost','<i2',1,X'200300000000900190013405BC01780352030000000044FE44FE');
INSERT INTO "ledger_columns" VALUES(1,'line.uncosted_sales','<i2',1,X'0000C2010000000000000000000000000000000084FF00000000');
INSERT INTO "ledger_columns" VALUES(1,'line.line_rows','<u1',1,X'01010101010101010100000000');
INSERT INTO "ledger_columns" VALUES(1,'line.counted_rows','<u1',1,X'01010001010101010100000000');
INSERT INTO "ledger_columns" VALUES(1,'item.id','<u1',1,X'01020304');
INSERT INTO "ledger_columns" VALUES(1,'item.units','<u1',1000000,X'04000402');
INSERT INTO "ledger_columns" VALUES(1,'item.gross_sales','<u2',1,X'BD11F4013E1F280A');
INSERT INTO "ledger_columns" VALUES(1,'item.discounts','<u2',1,X'FA0032007C010000');
INSERT INTO "ledger_columns" VALUES(1,'item.returns','<u2',1,X'6F027C00AC090000');
INSERT INTO "ledger_columns" VALUES(1,'item.net_sales','<u2',1,X'540E46011614280A');
INSERT INTO "ledger_columns" VALUES(1,'item.shipping','<u1',1,X'F0310000');
INSERT INTO "ledger_columns" VALUES(1,'item.tax','<u2',1,X'36013D0006040000');
INSERT INTO "ledger_columns" VALUES(1,'item.units_returned','<u1',1000000,X'00000200');
INSERT INTO "ledger_columns" VALUES(1,'item.net_quantity','<u1',1000000,X'04010402');
INSERT INTO "ledger_columns" VALUES(1,'item.units_sold','<u1',1000000,X'04000602');
INSERT INTO "ledger_columns" VALUES(1,'item.other_sales','<u2',1,X'0000F40100000000');
INSERT INTO "ledger_columns" VALUES(1,'item.whole_cost','<u2',1,X'40060000F0065203');
INSERT INTO "ledger_columns" VALUES(1,'item.uncosted_sales','<u2',1,X'0000460100000000');
INSERT INTO "ledger_columns" VALUES(1,'item.line_rows','<u1',1,X'04010301');
INSERT INTO "ledger_columns" VALUES(1,'item.counted_rows','<u1',1,X'03010301');
INSERT INTO "ledger_columns" VALUES(1,'by_day','<i4',1,X'7D4E00007E4E00009A4E0000A14E0000B44E000034510000485100005251000080841E00000000000000000040420F0040420F0000093D000000000080841E00B80B00000000000000000000E803000011040000D41400006A0A0000280A00002C01000000000000000000000000000000000000000000007C010000000000000000000000000000EB020000000000000000000000000000AC090000000000008C0A00000000000015FDFFFFE803000011040000D414000042FFFFFF280A0000900100000000000091FFFFFF0000000000000000000000000000000000000000010200000000000072FFFFFF00000000000000002B040000DBFFFFFF0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000080841E00000000000000000000000000000000000000000000000000000000000000000000000000C0C62D00000000000000000040420F0040420F0000093D000000000080841E0080841E00000000000000000040420F0040420F0000093D0080841E0080841E000000000000000000000000000000000000000000000000000000000000000000F4010000000000000000000000000000000000000000000000000000000000002003000000000000000000009001000090010000F006000000000000520300000000000000000000000000000000000000000000000000000000000000000000C20100000000000084FFFFFF000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000200000001000000000000000100000001000000020000000100000001000000020000000000000000000000010000000100000002000000010000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000001000000010000000100000001000000010000000100000000000000000000000100000001000000010000000100000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000001000000000000000100000001000000010000000100000001000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000001000000000000000100000001000000010000000100000000000000');
CREATE TABLE ledger_labels (
	id INTEGER NOT NULL, 
	dimension TEXT NOT NULL, 
	text TEXT NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_ledger_labels_dimension UNIQUE (dimension, text)
);
INSERT INTO "ledger_labels" VALUES(1,'country','DE');
INSERT INTO "ledger_labels" VALUES(2,'region','NW');
INSERT INTO "ledger_labels" VALUES(3,'city','Köln');
INSERT INTO "ledger_labels" VALUES(4,'currency','USD');
INSERT INTO "ledger_labels" VALUES(5,'payment_method','card');
INSERT INTO "ledger_labels" VALUES(6,'discount_code','TEN');
INSERT INTO "ledger_labels" VALUES(7,'currency','EUR');
INSERT INTO "ledger_labels" VALUES(8,'channel','checkout');
INSERT INTO "ledger_labels" VALUES(9,'payment_method','Card');
INSERT INTO "ledger_labels" VALUES(10,'channel','simulated');
CREATE TABLE links (
	platform TEXT NOT NULL, 
	title TEXT NOT NULL, 
	url TEXT NOT NULL, 
	account_id TEXT NOT NULL, 
	account_name TEXT NOT NULL, 
	active INTEGER NOT NULL, 
	cursor JSON NOT NULL, 
	notes JSON NOT NULL, 
	caveats JSON NOT NULL, 
	zone TEXT, 
	synced_at TEXT, 
	counted_at TEXT, 
	thorough_at TEXT, 
	complete_from TEXT, 
	visible_days INTEGER, 
	change_id INTEGER, 
	differences JSON DEFAULT '{}' NOT NULL, 
	PRIMARY KEY (platform)
);
INSERT INTO "links" VALUES('woocommerce','WooCommerce','http://127.0.0.1:42819','127.0.0.1:42819','Fake & Sons',0,'{"since": "2026-12-21T23:51:15", "products_since": "2026-12-21T23:51:15", "drafts": []}','[]','[]','America/Los_Angeles','2026-12-21T16:01:15-08:00','2026-12-31T23:01:16','2026-12-21T16:01:15-08:00',NULL,NULL,4,'{}');
CREATE TABLE listings (
	id INTEGER NOT NULL, 
	origin TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	first_observed_at TEXT NOT NULL, 
	observed_at TEXT NOT NULL, 
	facts JSON NOT NULL, 
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_listings_key UNIQUE ("key", origin)
);
INSERT INTO "listings" VALUES(1,'table','A','2026-12-31T23:01:10','2026-12-31T23:01:11','{"costs": [["2026-12-31T23:01:10", 1, "", 4000000]], "sku": "A", "title": "Article A", "category": "tools", "tags": ["new"], "price": 13000000, "cost": 4000000}',2);
INSERT INTO "listings" VALUES(2,'sync:woocommerce','woocommerce:1001','2026-12-31T23:01:16','2026-12-31T23:01:16','{"costs": [["2026-12-31T23:01:16", 4, "", 4440000]], "id": "woocommerce:1001", "handle": "article-1001", "sku": "S1001", "title": "Article 1001", "description": "Thrown by hand", "category": "Pots & pans", "vendor": "", "tags": [], "status": "active", "ships": true, "price": 13330000, "cost": 4440000, "tracked": true, "in_stock": true, "published": true}',4);
INSERT INTO "listings" VALUES(3,'merchant','B','2026-12-31T23:01:17','2026-12-31T23:01:17','{"id": "B", "sku": "B", "title": "Article B", "kind": "fee"}',6);
INSERT INTO "listings" VALUES(4,'merchant','A','2026-12-31T23:01:18','2026-12-31T23:01:18','{"costs": [["2026-12-31T23:01:18", 8, "", 4250000]], "id": "A", "sku": "A", "title": "Article A", "cost": 4250000, "supplier": "Kiln", "case_pack": 6}',8);
CREATE TABLE order_lines (
	order_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	item_id INTEGER NOT NULL, 
	quantity BIGINT NOT NULL, 
	unit_price BIGINT, 
	units BIGINT NOT NULL, 
	gross BIGINT NOT NULL, 
	discounts BIGINT NOT NULL, 
	returns BIGINT NOT NULL, 
	unshipped BIGINT, 
	written_off BIGINT, 
	compare_at BIGINT, 
	PRIMARY KEY (order_id, position), 
	CONSTRAINT fk_order_lines_order_id FOREIGN KEY(order_id) REFERENCES orders (id) DEFERRABLE INITIALLY DEFERRED
)
 WITHOUT ROWID

;
INSERT INTO "order_lines" VALUES(1,0,1,2,12500000,2,2500,250,0,NULL,NULL,NULL);
INSERT INTO "order_lines" VALUES(1,1,2,1,5000000,1,500,50,0,NULL,NULL,NULL);
INSERT INTO "order_lines" VALUES(2,0,1,1,10000000,1,1000,0,0,NULL,NULL,NULL);
INSERT INTO "order_lines" VALUES(3,0,1,1,10000000,1,1000,0,0,NULL,NULL,NULL);
INSERT INTO "order_lines" VALUES(4,0,1,1,10000000,1,1000,0,0,NULL,NULL,NULL);
INSERT INTO "order_lines" VALUES(5,0,3,3,13330000,3,3999,0,0,NULL,NULL,NULL);
INSERT INTO "order_lines" VALUES(5,1,3,1,13330000,1,1333,0,0,NULL,NULL,NULL);
INSERT INTO "order_lines" VALUES(6,0,3,2,13330000,2,2666,380,0,NULL,NULL,NULL);
INSERT INTO "order_lines" VALUES(7,0,4,2,13000000,2,2600,0,0,NULL,NULL,NULL);
CREATE TABLE orders (
	id INTEGER NOT NULL, 
	lookup TEXT NOT NULL, 
	platform TEXT NOT NULL, 
	number TEXT NOT NULL, 
	source_id TEXT NOT NULL, 
	placed_at TEXT NOT NULL, 
	updated_at TEXT NOT NULL, 
	cancelled_at TEXT NOT NULL, 
	status TEXT NOT NULL, 
	payment_status TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	discount_code TEXT NOT NULL, 
	currency TEXT NOT NULL, 
	day INTEGER NOT NULL, 
	priced INTEGER NOT NULL, 
	customer_id INTEGER NOT NULL, 
	buyer_name TEXT NOT NULL, 
	buyer_search TEXT NOT NULL, 
	email TEXT NOT NULL, 
	city TEXT NOT NULL, 
	region TEXT NOT NULL, 
	country TEXT NOT NULL, 
	shipping BIGINT NOT NULL, 
	tax BIGINT NOT NULL, 
	adjustments BIGINT NOT NULL, 
	total BIGINT NOT NULL, 
	payment_ids TEXT, 
	stated_status TEXT, 
	as_stated TEXT, 
	stated_customer INTEGER, 
	location TEXT DEFAULT '' NOT NULL, 
	payment_method TEXT DEFAULT '' NOT NULL, 
	customer_type TEXT DEFAULT '' NOT NULL, 
	order_type TEXT DEFAULT '' NOT NULL, 
	rate TEXT DEFAULT '' NOT NULL, 
	fingerprint BIGINT DEFAULT '0' NOT NULL, 
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "orders" VALUES(1,'1','table','1','','2025-01-05T00:00:00','2025-02-03T00:00:00','','delivered','','','TEN','USD',20093,1,1,'Zoë Example','zoe example','zoe@example.com','Köln','NW','DE',400,513,0,3613,NULL,NULL,NULL,NULL,'','card','','','',0,1);
INSERT INTO "orders" VALUES(2,'2','table','2','','2025-01-06T00:00:00','2025-01-06T00:00:00','','cancelled','','','','USD',20094,1,0,'','','','','','',0,0,0,1000,NULL,NULL,NULL,NULL,'','','','','',0,2);
INSERT INTO "orders" VALUES(3,'3','table','3','','2025-03-01T00:00:00','2025-03-01T00:00:00','','delivered','','','','EUR',20148,1,0,'','','','','','',0,0,0,1000,NULL,NULL,NULL,NULL,'','','','','',0,2);
INSERT INTO "orders" VALUES(4,'4','table','4','','2025-02-10T00:00:00','2025-02-10T00:00:00','','pending','','','','USD',20129,1,0,'','','','','','',0,0,0,1000,NULL,NULL,NULL,NULL,'','','','','',0,2);
INSERT INTO "orders" VALUES(5,'1004','woocommerce','1004','1004','2026-12-01T15:01:13-08:00','2026-12-21T16:01:13-08:00','','shipped','partially_refunded','checkout','','USD',20788,1,3,'Ada Buyer','ada buyer','buyer6@example.com','Köln','NW','DE',0,1067,0,6399,NULL,NULL,NULL,NULL,'','Card','','','',0,4);
INSERT INTO "orders" VALUES(6,'1006','woocommerce','1006','1006','2026-12-21T15:01:13-08:00','2026-12-21T15:01:13-08:00','','pending','partially_refunded','checkout','','USD',20808,1,4,'Ada Buyer','ada buyer','buyer1@example.com','Köln','NW','DE',0,457,0,2743,NULL,NULL,NULL,NULL,'','Card','','','',0,4);
INSERT INTO "orders" VALUES(7,'ord_myc647oc_mue_1','simulated','ord_myc647oc_mue_1','','2026-12-31T23:01:17','2026-12-31T23:01:17','','pending','','simulated','','USD',20818,1,5,'Ada','ada','','','','',0,0,0,2600,NULL,NULL,NULL,NULL,'','','','','',0,7);
CREATE TABLE payments (
	order_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	status TEXT NOT NULL, 
	method TEXT NOT NULL, 
	at TEXT NOT NULL, 
	amount BIGINT, 
	PRIMARY KEY (order_id, position), 
	CONSTRAINT fk_payments_order_id FOREIGN KEY(order_id) REFERENCES orders (id) DEFERRABLE INITIALLY DEFERRED
)
 WITHOUT ROWID

;
INSERT INTO "payments" VALUES(1,0,'captured','card','2025-02-03T00:00:00',3613);
INSERT INTO "payments" VALUES(5,0,'paid','Card','2026-12-01T15:01:13-08:00',NULL);
INSERT INTO "payments" VALUES(6,0,'paid','Card','2026-12-21T15:01:13-08:00',NULL);
CREATE TABLE product_arrays (
	name TEXT NOT NULL, 
	dtype TEXT NOT NULL, 
	data BLOB NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "product_arrays" VALUES('product_of_item','<u1',X'0001020301');
INSERT INTO "product_arrays" VALUES('cost_steps','<i4',X'00000000000010005251100000003000');
INSERT INTO "product_arrays" VALUES('costs','<i4',X'0000000000093D0090D94000C0BF4300');
INSERT INTO "product_arrays" VALUES('ships','<u1',X'00010101');
INSERT INTO "product_arrays" VALUES('needs_cost','<u1',X'00010001');
INSERT INTO "product_arrays" VALUES('kind','<i1',X'FF000200');
INSERT INTO "product_arrays" VALUES('product_family.texts','json',X'5B5B22222C202241727469636C652031303031222C202241727469636C652041222C202241727469636C652042225D2C206E756C6C5D');
INSERT INTO "product_arrays" VALUES('product_family.products','<u1',X'00020301');
INSERT INTO "product_arrays" VALUES('product_family.items','<u1',X'');
INSERT INTO "product_arrays" VALUES('category.texts','json',X'5B5B22222C2022506F747320262070616E73222C2022746F6F6C73225D2C206E756C6C5D');
INSERT INTO "product_arrays" VALUES('category.products','<u1',X'00020001');
INSERT INTO "product_arrays" VALUES('category.items','<u1',X'');
INSERT INTO "product_arrays" VALUES('vendor.texts','json',X'5B5B22225D2C206E756C6C5D');
INSERT INTO "product_arrays" VALUES('vendor.products','<u1',X'00000000');
INSERT INTO "product_arrays" VALUES('vendor.items','<u1',X'');
INSERT INTO "product_arrays" VALUES('supplier.texts','json',X'5B5B22222C20224B696C6E225D2C206E756C6C5D');
INSERT INTO "product_arrays" VALUES('supplier.products','<u1',X'00010000');
INSERT INTO "product_arrays" VALUES('supplier.items','<u1',X'');
INSERT INTO "product_arrays" VALUES('size.texts','json',X'5B5B22225D2C206E756C6C5D');
INSERT INTO "product_arrays" VALUES('size.products','<u1',X'00000000');
INSERT INTO "product_arrays" VALUES('size.items','<u1',X'');
INSERT INTO "product_arrays" VALUES('color.texts','json',X'5B5B22225D2C206E756C6C5D');
INSERT INTO "product_arrays" VALUES('color.products','<u1',X'00000000');
INSERT INTO "product_arrays" VALUES('color.items','<u1',X'');
INSERT INTO "product_arrays" VALUES('tag.texts','json',X'5B5B22222C20226E6577225D2C205B5B305D2C205B315D5D5D');
INSERT INTO "product_arrays" VALUES('tag.products','<u1',X'00010000');
INSERT INTO "product_arrays" VALUES('tag.items','<u1',X'');
INSERT INTO "product_arrays" VALUES('kind.texts','json',X'5B5B22222C2022666565222C2022676F6F6473225D2C206E756C6C5D');
INSERT INTO "product_arrays" VALUES('kind.products','<u1',X'00020102');
INSERT INTO "product_arrays" VALUES('kind.items','<u1',X'');
CREATE TABLE products (
	id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	name TEXT NOT NULL, 
	family TEXT NOT NULL, 
	sku TEXT NOT NULL, 
	category TEXT NOT NULL, 
	vendor TEXT NOT NULL, 
	supplier TEXT NOT NULL, 
	status TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	size TEXT NOT NULL, 
	color TEXT NOT NULL, 
	listed INTEGER NOT NULL, 
	ambiguous INTEGER NOT NULL, 
	published INTEGER NOT NULL, 
	price_is_last_sold INTEGER NOT NULL, 
	in_fractions INTEGER NOT NULL, 
	price BIGINT, 
	cost BIGINT, 
	buying_price BIGINT, 
	stock BIGINT, 
	stock_at_amazon BIGINT, 
	delivered_since_count BIGINT, 
	sold_since_count BIGINT, 
	stock_at TEXT, 
	stock_until TEXT, 
	dropped_at TEXT, 
	lead_time_days INTEGER, 
	case_pack INTEGER, 
	min_order INTEGER, 
	sku_search TEXT NOT NULL, 
	category_search TEXT NOT NULL, 
	options JSON NOT NULL, 
	tags JSON NOT NULL, 
	parts JSON NOT NULL, 
	cost_history JSON NOT NULL, 
	label_search TEXT NOT NULL, 
	description TEXT NOT NULL, 
	description_search TEXT NOT NULL, 
	sold_out JSON, 
	overruled TEXT, 
	incoming BIGINT, 
	style TEXT NOT NULL, 
	bundle_fault TEXT NOT NULL, 
	sells_like INTEGER, 
	components JSON, 
	stock_by_location JSON, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_products_key UNIQUE ("key")
);
INSERT INTO "products" VALUES(1,'A','Article A','Article A','A','tools','','Kiln','active','goods','','',1,0,1,0,0,13000000,4250000,4250000,8,NULL,5,0,'2026-12-31T23:01:18','2026-12-31T23:01:18',NULL,NULL,6,NULL,'a','tools','[]','["new"]','[]','[["1970-01-01", 4000000], ["2026-12-31", 4250000]]','article a
a
tools
new','','','[]','cost',NULL,'','',NULL,NULL,NULL);
INSERT INTO "products" VALUES(2,'B','Article B','Article B','B','','','','active','fee','','',0,0,1,1,0,5000000,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'b','','[]','[]','[]','[]','article b
b
','','','[]','',NULL,'','',NULL,NULL,NULL);
INSERT INTO "products" VALUES(3,'woocommerce:1001','Article 1001','Article 1001','S1001','Pots & pans','','','active','goods','','',1,0,1,0,0,13330000,4440000,4440000,17,NULL,0,0,'2026-12-31T23:01:16','2026-12-31T23:01:16',NULL,NULL,NULL,NULL,'s1001','pots & pans','[]','[]','[]','[["1970-01-01", 4440000]]','article 1001
s1001
pots & pans','Thrown by hand','thrown by hand','[]','',NULL,'','',NULL,NULL,NULL);
CREATE TABLE purchase_orders (
	id INTEGER NOT NULL, 
	supplier TEXT NOT NULL, 
	at TEXT NOT NULL, 
	expected_on TEXT NOT NULL, 
	currency TEXT NOT NULL, 
	reference TEXT NOT NULL, 
	note TEXT NOT NULL, 
	policy TEXT NOT NULL, 
	lines JSON NOT NULL, 
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "purchase_orders" VALUES(1,'Kiln','2026-12-31T23:01:18','2999-01-01','USD','','Back door','','[["A", "A", "Article A", 12, 4250000]]',9);
CREATE TABLE refund_lines (
	order_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	refund INTEGER NOT NULL, 
	item_id INTEGER NOT NULL, 
	units BIGINT NOT NULL, 
	returns BIGINT NOT NULL, 
	gross BIGINT DEFAULT '0' NOT NULL, 
	discounts BIGINT DEFAULT '0' NOT NULL, 
	PRIMARY KEY (order_id, position), 
	CONSTRAINT fk_refund_lines_order_id FOREIGN KEY(order_id) REFERENCES orders (id) DEFERRABLE INITIALLY DEFERRED
)
 WITHOUT ROWID

;
INSERT INTO "refund_lines" VALUES(1,0,0,1,0,623,0,0);
INSERT INTO "refund_lines" VALUES(1,1,0,2,0,124,0,0);
INSERT INTO "refund_lines" VALUES(5,0,0,3,-1,1333,0,0);
INSERT INTO "refund_lines" VALUES(6,0,0,3,-1,1143,0,0);
CREATE TABLE refunds (
	order_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	at TEXT NOT NULL, 
	day INTEGER NOT NULL, 
	itemised INTEGER NOT NULL, 
	amount BIGINT NOT NULL, 
	shipping BIGINT NOT NULL, 
	tax BIGINT NOT NULL, 
	adjustments BIGINT NOT NULL, 
	PRIMARY KEY (order_id, position), 
	CONSTRAINT fk_refunds_order_id FOREIGN KEY(order_id) REFERENCES orders (id) DEFERRABLE INITIALLY DEFERRED
)
 WITHOUT ROWID

;
INSERT INTO "refunds" VALUES(1,0,'2025-02-03T00:00:00',20122,0,1000,-111,-142,0);
INSERT INTO "refunds" VALUES(5,0,'2026-12-21T16:01:13-08:00',20808,1,1599,0,-266,0);
INSERT INTO "refunds" VALUES(6,0,'2026-12-21T15:01:13-08:00',20808,1,1371,0,-228,0);
CREATE TABLE shop (
	id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	currency TEXT NOT NULL, 
	revision BIGINT NOT NULL, 
	demo JSON, 
	extent JSON NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "shop" VALUES(1,'sandbox','USD',14,NULL,'{"first_day": 20093, "first_order_day": 20093, "last_day": 20818, "last_order_day": 20818, "newest": "2026-12-21T16:01:15-08:00", "documents": 7, "lines": 9, "line_rows": 9, "counted": 6, "cancelled": 1, "foreign_currency": 0, "unpriced": 0, "simulated": 1, "undated_refunds": 0, "spread_refunds": 1, "timed": 3, "compare_at_prices": 0, "converted": 1, "without_rate": [], "has_costs": true, "lacks_costs": false, "estimates_costs": false, "layout": "units gross_sales discounts returns net_sales shipping tax adjustments gift_card_sales unpaid_sales units_returned markdowns net_quantity units_sold unpriced_units other_sales whole_cost cost_millionths uncosted_sales uncosted_units line_rows counted_rows shipping_cost fees ad_spend other_expenses sales_without_cost whole_estimate estimate_millionths estimated_shipping_cost estimated_fees estimated_ad_spend estimated_other_expenses sales_with_fees sales_with_shipping_cost stray_costs costless_lines orders selling_orders unpriced free_orders documents credit_notes cancelled foreign_currency converted undated_refunds imported order_id day minute customer is_refund is_live is_unpriced is_foreign is_converted is_undated status is_void is_counted is_cancelled is_unpaid is_simulated is_table is_in_person is_from_amazon is_cash customer_type order_type country region city channel currency location payment_method discount_code own_shipping own_tax own_adjustments own_fees own_shipping_cost own_ad_spend own_other_expenses has_fees has_shipping_cost has_ad_spend has_other_expenses entry item price is_listed quantity charged taken_off paid_back marked_down written_off product_family category vendor supplier size color tag kind", "gaps": [[20149, 20788]], "last_imported_day": 20808, "synced_until": "2026-12-21T16:01:15-08:00", "link_notes": []}');
CREATE TABLE shop_settings (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	value JSON NOT NULL, 
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "shop_settings" VALUES(1,'thresholds','{"unshipped_hours": 48.0, "working_days": ["mon", "tue"]}',11);
CREATE TABLE stock_counts (
	id INTEGER NOT NULL, 
	listing_id INTEGER NOT NULL, 
	location TEXT NOT NULL, 
	at TEXT NOT NULL, 
	quantity BIGINT, 
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT fk_stock_counts_listing_id FOREIGN KEY(listing_id) REFERENCES listings (id) DEFERRABLE INITIALLY DEFERRED
);
INSERT INTO "stock_counts" VALUES(1,1,'','2026-12-31T23:01:10',9,1);
INSERT INTO "stock_counts" VALUES(2,1,'','2026-12-31T23:01:11',7,2);
INSERT INTO "stock_counts" VALUES(3,2,'','2026-12-31T23:01:16',17,4);
INSERT INTO "stock_counts" VALUES(4,4,'','2026-12-31T23:01:18',5,8);
CREATE TABLE supplier_terms (
	id INTEGER NOT NULL, 
	origin TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	lead_time_days INTEGER, 
	change_id INTEGER NOT NULL, 
	min_order_value BIGINT, 
	free_freight_from BIGINT, 
	freight BIGINT, 
	order_day TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "supplier_terms" VALUES(1,'merchant','kiln',20,8,NULL,NULL,NULL,NULL);
CREATE UNIQUE INDEX ix_escalations_platform ON escalations (platform, number) WHERE resolved_by IS NULL;
CREATE INDEX ix_contacts_customer_id ON contacts (customer_id);
CREATE INDEX ix_items_source_product ON items (source_product);
CREATE UNIQUE INDEX ix_orders_lookup ON orders (lookup, platform, number);
CREATE INDEX ix_orders_day ON orders (day);
CREATE INDEX ix_orders_customer_id ON orders (customer_id);
CREATE INDEX ix_costs_source_id ON costs (source_id);
CREATE INDEX ix_costs_lookup ON costs (lookup);
CREATE INDEX ix_costs_order_id ON costs (order_id);
CREATE INDEX ix_products_sku_search ON products (sku_search);
CREATE INDEX ix_customers_country ON customers (country, "key");
CREATE INDEX ix_archive_change_id ON archive (change_id);
CREATE INDEX ix_stock_counts_listing_id ON stock_counts (listing_id);
COMMIT;
