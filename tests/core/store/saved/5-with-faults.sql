BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY);
INSERT INTO "alembic_version" VALUES('0005');
CREATE TABLE archive (
	id INTEGER NOT NULL, 
	change_id INTEGER NOT NULL, 
	table_name TEXT NOT NULL, 
	rows JSON NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT fk_archive_change_id FOREIGN KEY(change_id) REFERENCES changes (id) DEFERRABLE INITIALLY DEFERRED
);
INSERT INTO "archive" VALUES(1,8,'orders','[{"id": 15, "lookup": "10", "platform": "table", "number": "10", "source_id": "", "placed_at": "2026-03-28T00:00:00", "updated_at": "2026-03-28T00:00:00", "cancelled_at": "", "status": "unknown", "payment_status": "", "channel": "", "discount_code": "", "currency": "USD", "day": 20540, "priced": 1, "customer_id": 0, "buyer_name": "", "buyer_search": "", "email": "", "city": "", "region": "", "country": "", "shipping": 0, "tax": 0, "adjustments": 0, "total": 5000, "change_id": 7}]');
INSERT INTO "archive" VALUES(2,8,'order_lines','[{"order_id": 15, "position": 0, "item_id": 6, "quantity": 1, "unit_price": 30000000, "units": 1, "gross": 3000, "discounts": 0, "returns": 0}, {"order_id": 15, "position": 1, "item_id": 2, "quantity": 1, "unit_price": 20000000, "units": 1, "gross": 2000, "discounts": 0, "returns": 0}]');
INSERT INTO "archive" VALUES(3,10,'orders','[{"id": 16, "lookup": "1", "platform": "table", "number": "1", "source_id": "", "placed_at": "2026-01-05T00:00:00", "updated_at": "2026-01-05T00:00:00", "cancelled_at": "", "status": "unknown", "payment_status": "", "channel": "", "discount_code": "", "currency": "USD", "day": 20458, "priced": 1, "customer_id": 8, "buyer_name": "Ann", "buyer_search": "ann", "email": "", "city": "", "region": "", "country": "", "shipping": 0, "tax": 0, "adjustments": 0, "total": 2000, "change_id": 9}, {"id": 17, "lookup": "2", "platform": "table", "number": "2", "source_id": "", "placed_at": "2026-01-20T00:00:00", "updated_at": "2026-01-20T00:00:00", "cancelled_at": "", "status": "unknown", "payment_status": "", "channel": "", "discount_code": "", "currency": "USD", "day": 20473, "priced": 1, "customer_id": 9, "buyer_name": "Bo", "buyer_search": "bo", "email": "", "city": "", "region": "", "country": "", "shipping": 0, "tax": 0, "adjustments": 0, "total": 300, "change_id": 9}]');
INSERT INTO "archive" VALUES(4,10,'order_lines','[{"order_id": 16, "position": 0, "item_id": 1, "quantity": 2, "unit_price": 10000000, "units": 2, "gross": 2000, "discounts": 0, "returns": 0}, {"order_id": 17, "position": 0, "item_id": 8, "quantity": 1, "unit_price": 3000000, "units": 1, "gross": 300, "discounts": 0, "returns": 0}]');
INSERT INTO "archive" VALUES(5,11,'orders','[{"id": 16, "lookup": "1", "platform": "table", "number": "1", "source_id": "", "placed_at": "2026-02-03T00:00:00", "updated_at": "2026-02-03T00:00:00", "cancelled_at": "", "status": "unknown", "payment_status": "", "channel": "", "discount_code": "", "currency": "USD", "day": 20487, "priced": 1, "customer_id": 10, "buyer_name": "Cy", "buyer_search": "cy", "email": "", "city": "", "region": "", "country": "", "shipping": 0, "tax": 0, "adjustments": 0, "total": 1500, "change_id": 10}, {"id": 17, "lookup": "2", "platform": "table", "number": "2", "source_id": "", "placed_at": "2026-02-17T00:00:00", "updated_at": "2026-02-17T00:00:00", "cancelled_at": "", "status": "unknown", "payment_status": "", "channel": "", "discount_code": "", "currency": "USD", "day": 20501, "priced": 1, "customer_id": 11, "buyer_name": "Di", "buyer_search": "di", "email": "", "city": "", "region": "", "country": "", "shipping": 0, "tax": 0, "adjustments": 0, "total": 1000, "change_id": 10}]');
INSERT INTO "archive" VALUES(6,11,'order_lines','[{"order_id": 16, "position": 0, "item_id": 2, "quantity": 1, "unit_price": 15000000, "units": 1, "gross": 1500, "discounts": 0, "returns": 0}, {"order_id": 17, "position": 0, "item_id": 1, "quantity": 1, "unit_price": 10000000, "units": 1, "gross": 1000, "discounts": 0, "returns": 0}]');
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
INSERT INTO "changes" VALUES(1,'2026-12-31T12:26:22+00:00','command line','import','Imported orders.csv','XXX',NULL,'[]');
INSERT INTO "changes" VALUES(2,'2026-12-31T12:26:23+00:00','command line','import','Imported payments.csv','USD',NULL,'[]');
INSERT INTO "changes" VALUES(3,'2026-12-31T12:26:23+00:00','command line','import','Imported p.csv','USD',NULL,'[]');
INSERT INTO "changes" VALUES(4,'2026-12-31T12:26:23+00:00','command line','import','Imported r.csv','USD',NULL,'[]');
INSERT INTO "changes" VALUES(5,'2026-12-31T12:26:23+00:00','command line','import','Imported june.csv','USD',NULL,'[]');
INSERT INTO "changes" VALUES(6,'2026-12-31T12:26:24+00:00','command line','import','Imported june again.csv','USD',NULL,'[]');
INSERT INTO "changes" VALUES(7,'2026-12-31T12:26:24+00:00','command line','import','Imported march.csv','USD',NULL,'[]');
INSERT INTO "changes" VALUES(8,'2026-12-31T12:26:24+00:00','command line','import','Imported exchange.csv','USD',NULL,'[]');
INSERT INTO "changes" VALUES(9,'2026-12-31T12:26:24+00:00','command line','import','Imported jan.csv','USD',NULL,'[]');
INSERT INTO "changes" VALUES(10,'2026-12-31T12:26:24+00:00','command line','import','Imported feb.csv','USD',NULL,'[]');
INSERT INTO "changes" VALUES(11,'2026-12-31T12:26:24+00:00','command line','import','Imported jan.csv','USD',NULL,'[]');
CREATE TABLE contacts (
	id INTEGER NOT NULL, 
	customer_id INTEGER NOT NULL, 
	at TEXT NOT NULL, 
	name TEXT NOT NULL, 
	email TEXT NOT NULL, 
	city TEXT NOT NULL, 
	region TEXT NOT NULL, 
	country TEXT NOT NULL, 
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE customer_countries (
	country TEXT NOT NULL, 
	customers INTEGER NOT NULL, 
	PRIMARY KEY (country)
);
INSERT INTO "customer_countries" VALUES('',9);
CREATE TABLE customers (
	id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	latest_order INTEGER, 
	country TEXT, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_customers_key UNIQUE ("key")
);
INSERT INTO "customers" VALUES(1,'email:899c415bf7b6d93c',3,'');
INSERT INTO "customers" VALUES(2,'email:210f409c0cb780d2',6,'');
INSERT INTO "customers" VALUES(3,'email:4cd5b92b879d140d',5,'');
INSERT INTO "customers" VALUES(4,'email:b26710870e9a437c',7,'');
INSERT INTO "customers" VALUES(5,'77',12,'');
INSERT INTO "customers" VALUES(6,'email:063fa6631684e673',11,'');
INSERT INTO "customers" VALUES(7,'email:6483f5ee7394df5e',14,'');
INSERT INTO "customers" VALUES(8,'name:ann',16,'');
INSERT INTO "customers" VALUES(9,'name:bo',17,'');
INSERT INTO "customers" VALUES(10,'name:cy',NULL,NULL);
INSERT INTO "customers" VALUES(11,'name:di',NULL,NULL);
CREATE TABLE deliveries (
	id INTEGER NOT NULL, 
	purchase_order_id INTEGER NOT NULL, 
	at TEXT NOT NULL, 
	reference TEXT NOT NULL, 
	quantities JSON NOT NULL, 
	adds_stock INTEGER NOT NULL, 
	closes INTEGER NOT NULL, 
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT fk_deliveries_purchase_order_id FOREIGN KEY(purchase_order_id) REFERENCES purchase_orders (id) DEFERRABLE INITIALLY DEFERRED
);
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
CREATE TABLE items (
	id INTEGER NOT NULL, 
	sku TEXT NOT NULL, 
	name TEXT NOT NULL, 
	source_product TEXT NOT NULL, 
	category TEXT NOT NULL, 
	vendor TEXT NOT NULL, 
	ships INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "items" VALUES(1,'MUG','Mug','','','',1);
INSERT INTO "items" VALUES(2,'CAP','Cap','','','',1);
INSERT INTO "items" VALUES(3,'','Stripe payment','','','',0);
INSERT INTO "items" VALUES(4,'JK','Jacket','','','',1);
INSERT INTO "items" VALUES(5,'PROT','Package Protection','','','',0);
INSERT INTO "items" VALUES(6,'TEE-M','Tee M','','','',1);
INSERT INTO "items" VALUES(7,'TEE-L','Tee L','','','',1);
INSERT INTO "items" VALUES(8,'PEN','Pen','','','',1);
CREATE TABLE ledger_blocks (
	id INTEGER NOT NULL, 
	last_order INTEGER NOT NULL, 
	first_day INTEGER NOT NULL, 
	last_day INTEGER NOT NULL, 
	first_order_day INTEGER, 
	last_order_day INTEGER, 
	newest TEXT NOT NULL, 
	documents INTEGER NOT NULL, 
	lines INTEGER NOT NULL, 
	counted INTEGER NOT NULL, 
	cancelled INTEGER NOT NULL, 
	foreign_currency INTEGER NOT NULL, 
	unpriced INTEGER NOT NULL, 
	simulated INTEGER NOT NULL, 
	undated_refunds INTEGER NOT NULL, 
	spread_refunds INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "ledger_blocks" VALUES(1,17,20458,20614,20458,20614,'2026-06-10T00:00:00',17,22,15,0,0,0,0,1,1);
CREATE TABLE ledger_columns (
	block INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	dtype TEXT NOT NULL, 
	data BLOB NOT NULL, 
	PRIMARY KEY (block, name)
);
INSERT INTO "ledger_columns" VALUES(1,'status','<u1',X'010103030303010603030303060303030301060303');
INSERT INTO "ledger_columns" VALUES(1,'unpaid','<u2',X'0000000000000000000050C3000000000000000000000000000000000000000000000000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'channel','<u1',X'010102020202010000000000000000000001000000');
INSERT INTO "ledger_columns" VALUES(1,'day','<u2',X'4050415040504150425041505E507D507D50835084508350855086503E50EA4FF94F5E50815081508550');
INSERT INTO "ledger_columns" VALUES(1,'refund','<u1',X'000000000000000000000000000000000001010101');
INSERT INTO "ledger_columns" VALUES(1,'orders','<u1',X'010101010101010001010101000101010100000000');
INSERT INTO "ledger_columns" VALUES(1,'customer','<u1',X'010201020302040000050605000700080904000006');
INSERT INTO "ledger_columns" VALUES(1,'units','<i1',X'020101010101020003010301FF0100030100FEFFFF');
INSERT INTO "ledger_columns" VALUES(1,'sold','<u1',X'020101010101020003010301000101030100000000');
INSERT INTO "ledger_columns" VALUES(1,'gross','<u2',X'A00FC409A00FC409BC0250C314820000A00FE803B80BE8030000D007B80BB80B2C010000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'returns','<u2',X'000000000000000000000000000000000000000000000000E8030000B80B000000002080D007E803E803');
INSERT INTO "ledger_columns" VALUES(1,'net','<i4',X'A00F0000C4090000A00F0000C4090000BC02000050C300001482000000000000A00F0000E8030000B80B0000E803000018FCFFFFD007000000000000B80B00002C010000E07FFFFF30F8FFFF18FCFFFF18FCFFFF');
INSERT INTO "ledger_columns" VALUES(1,'line.entry','<u1',X'000102030405060607080808090A0A0B0C0D0E0E0F101111121314');
INSERT INTO "ledger_columns" VALUES(1,'line.item','<u1',X'010203030303040501010201010101010102060701080405010101');
INSERT INTO "ledger_columns" VALUES(1,'line.price','<i4',X'002D310140787D01005A620240787D01C0CF6A000065CD1D00E28C13404B4C008096980080969800002D3101809698008096980080969800809698008096980080969800002D310180C3C90180C3C90180969800C0C62D000000000000000000000000000000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'line.units','<i1',X'02010101010101010002010001030001FF01FF0103010000FEFFFF');
INSERT INTO "ledger_columns" VALUES(1,'line.gross','<u2',X'A00FC409A00FC409BC0250C32080F4010000D007D0070000E803B80B0000E8030000D0070000B80BB80B2C0100000000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'line.returns','<u2',X'0000000000000000000000000000000000000000000000000000000000000000E8030000B80B000000000000347EEC01D007E803E803');
INSERT INTO "ledger_columns" VALUES(1,'line.sold','<u1',X'020101010101010100020100010300010001000103010000000000');
INSERT INTO "ledger_columns" VALUES(1,'line.net','<i4',X'A00F0000C4090000A00F0000C4090000BC02000050C3000020800000F401000000000000D0070000D007000000000000E8030000B80B000000000000E803000018FCFFFFD007000048F4FFFFB80B0000B80B00002C010000CC81FFFF14FEFFFF30F8FFFF18FCFFFF18FCFFFF');
INSERT INTO "ledger_columns" VALUES(1,'line.unpaid','<u2',X'0000000000000000000050C3000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'item.id','<u1',X'0102030405060708');
INSERT INTO "ledger_columns" VALUES(1,'item.units','<i1',X'0703040101FF0101');
INSERT INTO "ledger_columns" VALUES(1,'item.sold','<u1',X'0C03040101000101');
INSERT INTO "ledger_columns" VALUES(1,'item.gross','<u2',X'B036641970DF2080F4010000B80B2C01');
INSERT INTO "ledger_columns" VALUES(1,'item.returns','<u2',X'881300000000347EEC01B80B00000000');
INSERT INTO "ledger_columns" VALUES(1,'item.net','<i4',X'282300006419000070DF0000EC0100000800000048F4FFFFB80B00002C010000');
INSERT INTO "ledger_columns" VALUES(1,'item.unpaid','<u2',X'0000000050C300000000000000000000');
CREATE TABLE ledger_days (
	day INTEGER NOT NULL, 
	block INTEGER NOT NULL, 
	units BIGINT NOT NULL, 
	sold BIGINT NOT NULL, 
	gross BIGINT NOT NULL, 
	discounts BIGINT NOT NULL, 
	returns BIGINT NOT NULL, 
	net BIGINT NOT NULL, 
	shipping BIGINT NOT NULL, 
	tax BIGINT NOT NULL, 
	adjustments BIGINT NOT NULL, 
	unpaid BIGINT NOT NULL, 
	orders INTEGER NOT NULL, 
	unpriced INTEGER NOT NULL, 
	cancelled INTEGER NOT NULL, 
	foreign_currency INTEGER NOT NULL, 
	imported INTEGER NOT NULL, 
	PRIMARY KEY (day, block)
)
 WITHOUT ROWID

;
INSERT INTO "ledger_days" VALUES(20458,1,3,3,3000,0,0,3000,0,0,0,0,1,0,0,0,1);
INSERT INTO "ledger_days" VALUES(20473,1,1,1,300,0,0,300,0,0,0,0,1,0,0,0,1);
INSERT INTO "ledger_days" VALUES(20542,1,0,1,3000,0,3000,0,0,0,0,0,1,0,0,0,1);
INSERT INTO "ledger_days" VALUES(20544,1,3,3,8000,0,0,8000,0,0,0,0,2,0,0,0,2);
INSERT INTO "ledger_days" VALUES(20545,1,3,3,55000,0,0,55000,0,0,0,50000,3,0,0,0,3);
INSERT INTO "ledger_days" VALUES(20546,1,1,1,700,0,0,700,0,0,0,0,1,0,0,0,1);
INSERT INTO "ledger_days" VALUES(20574,1,2,2,33300,0,32800,500,0,0,0,0,1,0,0,0,1);
INSERT INTO "ledger_days" VALUES(20605,1,3,3,4000,0,0,4000,0,0,0,0,1,0,0,0,2);
INSERT INTO "ledger_days" VALUES(20609,1,-3,0,0,0,3000,-3000,0,0,0,0,0,0,0,0,0);
INSERT INTO "ledger_days" VALUES(20611,1,2,2,2000,0,0,2000,0,0,0,0,2,0,0,0,2);
INSERT INTO "ledger_days" VALUES(20612,1,3,3,3000,0,0,3000,0,0,0,0,1,0,0,0,1);
INSERT INTO "ledger_days" VALUES(20613,1,-2,0,0,0,2000,-2000,0,0,0,0,0,0,0,0,1);
INSERT INTO "ledger_days" VALUES(20614,1,1,1,2000,0,0,2000,0,0,0,0,1,0,0,0,1);
CREATE TABLE ledger_labels (
	id INTEGER NOT NULL, 
	dimension TEXT NOT NULL, 
	text TEXT NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_ledger_labels_dimension UNIQUE (dimension, text)
);
INSERT INTO "ledger_labels" VALUES(1,'channel','web');
INSERT INTO "ledger_labels" VALUES(2,'channel','stripe');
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
	PRIMARY KEY (platform)
);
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
	PRIMARY KEY (order_id, position), 
	CONSTRAINT fk_order_lines_order_id FOREIGN KEY(order_id) REFERENCES orders (id) DEFERRABLE INITIALLY DEFERRED
)
 WITHOUT ROWID

;
INSERT INTO "order_lines" VALUES(1,0,1,2,20000000,2,4000,0,0);
INSERT INTO "order_lines" VALUES(2,0,2,1,25000000,1,2500,0,0);
INSERT INTO "order_lines" VALUES(3,0,3,1,40000000,1,4000,0,0);
INSERT INTO "order_lines" VALUES(4,0,3,1,25000000,1,2500,0,0);
INSERT INTO "order_lines" VALUES(5,0,3,1,7000000,1,700,0,0);
INSERT INTO "order_lines" VALUES(6,0,3,1,500000000,1,50000,0,0);
INSERT INTO "order_lines" VALUES(7,0,4,1,328000000,1,32800,0,0);
INSERT INTO "order_lines" VALUES(7,1,5,1,5000000,1,500,0,0);
INSERT INTO "order_lines" VALUES(8,0,1,-2,10000000,0,0,0,0);
INSERT INTO "order_lines" VALUES(9,0,1,2,10000000,2,2000,0,0);
INSERT INTO "order_lines" VALUES(9,1,2,1,20000000,1,2000,0,0);
INSERT INTO "order_lines" VALUES(9,2,1,-1,10000000,0,0,0,0);
INSERT INTO "order_lines" VALUES(10,0,1,1,10000000,1,1000,0,0);
INSERT INTO "order_lines" VALUES(11,0,1,3,10000000,3,3000,0,0);
INSERT INTO "order_lines" VALUES(11,1,1,-1,10000000,0,0,0,0);
INSERT INTO "order_lines" VALUES(12,0,1,1,10000000,1,1000,0,0);
INSERT INTO "order_lines" VALUES(13,0,1,-1,10000000,-1,0,0,1000);
INSERT INTO "order_lines" VALUES(14,0,2,1,20000000,1,2000,0,0);
INSERT INTO "order_lines" VALUES(15,0,6,-1,30000000,-1,0,0,3000);
INSERT INTO "order_lines" VALUES(15,1,7,1,30000000,1,3000,0,0);
INSERT INTO "order_lines" VALUES(16,0,1,3,10000000,3,3000,0,0);
INSERT INTO "order_lines" VALUES(17,0,8,1,3000000,1,300,0,0);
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
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "orders" VALUES(1,'1001','shopify','#1001','50001001','2026-04-01T10:00:00-05:00','2026-04-01T10:00:00-05:00','','shipped','paid','web','','USD',20544,1,1,'','','ann@example.com','','','',0,0,0,4000,1);
INSERT INTO "orders" VALUES(2,'1002','shopify','#1002','50001002','2026-04-02T11:00:00-05:00','2026-04-02T11:00:00-05:00','','shipped','paid','web','','USD',20545,1,2,'','','bo@example.com','','','',0,0,0,2500,1);
INSERT INTO "orders" VALUES(3,'ch_1','stripe','ch_1','','2026-04-01T15:00:00+00:00','2026-04-01T15:00:00+00:00','','unknown','paid','stripe','','USD',20544,1,1,'','','ann@example.com','','','',0,0,0,4000,2);
INSERT INTO "orders" VALUES(4,'ch_2','stripe','ch_2','','2026-04-02T16:00:00+00:00','2026-04-02T16:00:00+00:00','','unknown','paid','stripe','','USD',20545,1,2,'','','bo@example.com','','','',0,0,0,2500,2);
INSERT INTO "orders" VALUES(5,'ch_3','stripe','ch_3','','2026-04-03T09:00:00+00:00','2026-04-03T09:00:00+00:00','','unknown','paid','stripe','','USD',20546,1,3,'','','cy@example.com','','','',0,0,0,700,2);
INSERT INTO "orders" VALUES(6,'ch_9','stripe','ch_9','','2026-04-02T16:00:00+00:00','2026-04-02T16:00:00+00:00','','unknown','authorized','stripe','','USD',20545,1,2,'','','bo@example.com','','','',0,0,0,50000,3);
INSERT INTO "orders" VALUES(7,'1003','shopify','#1003','50001003','2026-05-01T10:00:00-05:00','2026-05-01T10:00:00-05:00','','shipped','partially_refunded','web','','USD',20574,1,4,'','','a@example.com','','','',0,0,0,33300,4);
INSERT INTO "orders" VALUES(8,'20','table','20','','2026-06-01T00:00:00','2026-06-05T00:00:00','','credit_note','refunded','','','USD',20605,1,0,'','','','','','',0,0,0,0,5);
INSERT INTO "orders" VALUES(9,'21','table','21','','2026-06-01T00:00:00','2026-06-05T00:00:00','','unknown','refunded','','','USD',20605,1,0,'','','','','','',0,0,0,4000,5);
INSERT INTO "orders" VALUES(10,'0022','table','0022','','2026-06-07T00:00:00','2026-06-07T00:00:00','','unknown','','','','USD',20611,1,5,'','','di@example.com','','','',0,0,0,1000,5);
INSERT INTO "orders" VALUES(11,'23','table','23','','2026-06-08T00:00:00','2026-06-09T00:00:00','','unknown','','','','USD',20612,1,6,'Cakes @ Home','cakes @ home','','','','',0,0,0,3000,5);
INSERT INTO "orders" VALUES(12,'22','table','22','','2026-06-07T00:00:00','2026-06-07T00:00:00','','unknown','','','','USD',20611,1,5,'','','di@example.com','','','',0,0,0,1000,6);
INSERT INTO "orders" VALUES(13,'23','table-returns','23','','2026-06-09T00:00:00','2026-06-09T00:00:00','','credit_note','','','','USD',20613,1,0,'','','','','','',0,0,0,-1000,6);
INSERT INTO "orders" VALUES(14,'24','table','24','','2026-06-10T00:00:00','2026-06-10T00:00:00','','unknown','','','','USD',20614,1,7,'','','di@example.com','','','',0,0,0,2000,6);
INSERT INTO "orders" VALUES(15,'10','table','10','','2026-03-30T00:00:00','2026-03-30T00:00:00','','unknown','','','','USD',20542,1,0,'','','','','','',0,0,0,0,8);
INSERT INTO "orders" VALUES(16,'1','table','1','','2026-01-05T00:00:00','2026-01-05T00:00:00','','unknown','','','','USD',20458,1,8,'Ann','ann','','','','',0,0,0,3000,11);
INSERT INTO "orders" VALUES(17,'2','table','2','','2026-01-20T00:00:00','2026-01-20T00:00:00','','unknown','','','','USD',20473,1,9,'Bo','bo','','','','',0,0,0,300,11);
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
INSERT INTO "payments" VALUES(1,0,'paid','Stripe','2026-04-01T10:00:00-05:00',NULL);
INSERT INTO "payments" VALUES(2,0,'paid','Stripe','2026-04-02T11:00:00-05:00',NULL);
INSERT INTO "payments" VALUES(3,0,'paid','','2026-04-01T15:00:00+00:00',4000);
INSERT INTO "payments" VALUES(4,0,'paid','','2026-04-02T16:00:00+00:00',2500);
INSERT INTO "payments" VALUES(5,0,'paid','','2026-04-03T09:00:00+00:00',700);
INSERT INTO "payments" VALUES(6,0,'authorized','','2026-04-02T16:00:00+00:00',50000);
INSERT INTO "payments" VALUES(7,0,'partially_refunded','','2026-05-01T10:00:00-05:00',NULL);
CREATE TABLE product_arrays (
	name TEXT NOT NULL, 
	dtype TEXT NOT NULL, 
	data BLOB NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "product_arrays" VALUES('product_of_item','<u1',X'000301080205070604');
INSERT INTO "product_arrays" VALUES('cost','<u1',X'000000000000000000');
INSERT INTO "product_arrays" VALUES('is_goods','<u1',X'000101010100010100');
INSERT INTO "product_arrays" VALUES('family','<u1',X'000102030405060708');
INSERT INTO "product_arrays" VALUES('category','<u1',X'000000000000000000');
INSERT INTO "product_arrays" VALUES('vendor','<u1',X'000000000000000000');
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
	listed INTEGER NOT NULL, 
	ambiguous INTEGER NOT NULL, 
	price BIGINT, 
	cost BIGINT, 
	stock BIGINT, 
	stock_at TEXT, 
	lead_time_days INTEGER, 
	case_pack INTEGER, 
	min_order INTEGER, 
	sku_search TEXT NOT NULL, 
	category_search TEXT NOT NULL, 
	options JSON NOT NULL, 
	tags JSON NOT NULL, 
	label_search TEXT NOT NULL, 
	description TEXT NOT NULL, 
	description_search TEXT NOT NULL, 
	sold_out JSON, 
	overruled TEXT, 
	incoming BIGINT, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_products_key UNIQUE ("key")
);
INSERT INTO "products" VALUES(1,'CAP','Cap','Cap','CAP','','','','active','goods',0,0,20000000,NULL,NULL,NULL,NULL,NULL,NULL,'cap','','[]','[]','cap
cap
','','','[]','',NULL);
INSERT INTO "products" VALUES(2,'JK','Jacket','Jacket','JK','','','','active','goods',0,0,328000000,NULL,NULL,NULL,NULL,NULL,NULL,'jk','','[]','[]','jacket
jk
','','','[]','',NULL);
INSERT INTO "products" VALUES(3,'MUG','Mug','Mug','MUG','','','','active','goods',0,0,10000000,NULL,NULL,NULL,NULL,NULL,NULL,'mug','','[]','[]','mug
mug
','','','[]','',NULL);
INSERT INTO "products" VALUES(4,'PEN','Pen','Pen','PEN','','','','active','goods',0,0,3000000,NULL,NULL,NULL,NULL,NULL,NULL,'pen','','[]','[]','pen
pen
','','','[]','',NULL);
INSERT INTO "products" VALUES(5,'PROT','Package Protection','Package Protection','PROT','','','','active','fee',0,0,5000000,NULL,NULL,NULL,NULL,NULL,NULL,'prot','','[]','[]','package protection
prot
','','','[]','',NULL);
INSERT INTO "products" VALUES(6,'TEE-L','Tee L','Tee L','TEE-L','','','','active','goods',0,0,30000000,NULL,NULL,NULL,NULL,NULL,NULL,'tee-l','','[]','[]','tee l
tee-l
','','','[]','',NULL);
INSERT INTO "products" VALUES(7,'TEE-M','Tee M','Tee M','TEE-M','','','','active','goods',0,0,30000000,NULL,NULL,NULL,NULL,NULL,NULL,'tee-m','','[]','[]','tee m
tee-m
','','','[]','',NULL);
INSERT INTO "products" VALUES(8,'name:stripe payment','Stripe payment','Stripe payment','','','','','active','fee',0,0,7000000,NULL,NULL,NULL,NULL,NULL,NULL,'','','[]','[]','stripe payment

','','','[]','',NULL);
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
CREATE TABLE refund_lines (
	order_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	refund INTEGER NOT NULL, 
	item_id INTEGER NOT NULL, 
	units BIGINT NOT NULL, 
	returns BIGINT NOT NULL, 
	PRIMARY KEY (order_id, position), 
	CONSTRAINT fk_refund_lines_order_id FOREIGN KEY(order_id) REFERENCES orders (id) DEFERRABLE INITIALLY DEFERRED
)
 WITHOUT ROWID

;
INSERT INTO "refund_lines" VALUES(7,0,0,4,0,32308);
INSERT INTO "refund_lines" VALUES(7,1,0,5,0,492);
INSERT INTO "refund_lines" VALUES(8,0,0,1,-2,2000);
INSERT INTO "refund_lines" VALUES(9,0,0,1,-1,1000);
INSERT INTO "refund_lines" VALUES(11,0,0,1,-1,1000);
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
INSERT INTO "refunds" VALUES(7,0,'',20574,0,32800,0,0,0);
INSERT INTO "refunds" VALUES(8,0,'2026-06-05T00:00:00',20609,1,2000,0,0,0);
INSERT INTO "refunds" VALUES(9,0,'2026-06-05T00:00:00',20609,1,1000,0,0,0);
INSERT INTO "refunds" VALUES(11,0,'2026-06-09T00:00:00',20613,1,1000,0,0,0);
CREATE TABLE shop (
	id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	currency TEXT NOT NULL, 
	revision BIGINT NOT NULL, 
	demo JSON, 
	extent JSON NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "shop" VALUES(1,'real','USD',11,NULL,'{"first_day": 20458, "first_order_day": 20458, "last_day": 20614, "last_order_day": 20614, "newest": "2026-06-10T00:00:00", "documents": 17, "lines": 22, "counted": 15, "cancelled": 0, "foreign_currency": 0, "unpriced": 0, "simulated": 0, "undated_refunds": 1, "spread_refunds": 1, "gaps": [[20474, 20542], [20547, 20574], [20575, 20605]], "last_imported_day": 20614, "link_notes": []}');
CREATE TABLE shop_settings (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	value JSON NOT NULL, 
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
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
CREATE TABLE supplier_terms (
	id INTEGER NOT NULL, 
	origin TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	lead_time_days INTEGER NOT NULL, 
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
CREATE UNIQUE INDEX ix_escalations_platform ON escalations (platform, number) WHERE resolved_by IS NULL;
CREATE INDEX ix_contacts_customer_id ON contacts (customer_id);
CREATE INDEX ix_items_source_product ON items (source_product);
CREATE UNIQUE INDEX ix_orders_lookup ON orders (lookup, platform, number);
CREATE INDEX ix_orders_customer_id ON orders (customer_id);
CREATE INDEX ix_orders_day ON orders (day);
CREATE INDEX ix_products_sku_search ON products (sku_search);
CREATE INDEX ix_customers_country ON customers (country, "key");
CREATE INDEX ix_archive_change_id ON archive (change_id);
CREATE INDEX ix_stock_counts_listing_id ON stock_counts (listing_id);
COMMIT;
