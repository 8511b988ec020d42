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
INSERT INTO "archive" VALUES(1,2,'orders','[{"id": 2, "lookup": "2", "platform": "table", "number": "2", "source_id": "", "placed_at": "2025-01-06T00:00:00", "updated_at": "2025-01-06T00:00:00", "cancelled_at": "", "status": "delivered", "payment_status": "", "channel": "", "discount_code": "", "currency": "USD", "day": 20094, "priced": 1, "customer_id": 0, "buyer_name": "", "buyer_search": "", "email": "", "city": "", "region": "", "country": "", "shipping": 0, "tax": 0, "adjustments": 0, "total": 1000, "change_id": 1}]');
INSERT INTO "archive" VALUES(2,2,'order_lines','[{"order_id": 2, "position": 0, "item_id": 1, "quantity": 1, "unit_price": 10000000, "units": 1, "gross": 1000, "discounts": 0, "returns": 0}]');
INSERT INTO "archive" VALUES(3,2,'listings','[{"id": 1, "origin": "table", "key": "A", "first_observed_at": "2026-12-27T12:17:54", "observed_at": "2026-12-27T12:17:54", "facts": {"sku": "A", "title": "Article A", "category": "tools", "tags": ["new"], "price": 12500000, "cost": 4000000}, "change_id": 1}]');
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
INSERT INTO "changes" VALUES(1,'2026-12-27T12:17:55+00:00','python','import','Imported test records','XXX',NULL,'[]');
INSERT INTO "changes" VALUES(2,'2026-12-27T12:17:55+00:00','python','import','Imported test records','USD',NULL,'[]');
INSERT INTO "changes" VALUES(3,'2026-12-27T12:17:55+00:00','python','link','Linked WooCommerce (Fake & Sons)','USD',NULL,'[]');
INSERT INTO "changes" VALUES(4,'2026-12-27T12:17:56+00:00','python','sync','Synced WooCommerce: orders 2 new; products 1 new','USD',NULL,'[]');
INSERT INTO "changes" VALUES(5,'2026-12-27T12:17:56+00:00','python','copy','Copied from mine','USD',NULL,'[]');
INSERT INTO "changes" VALUES(6,'2026-12-27T12:17:56+00:00','python','edit','Marked as fee: Article B','USD',NULL,'["product B"]');
INSERT INTO "changes" VALUES(7,'2026-12-27T12:17:57+00:00','test','order','Simulated order ord_my5tdgfd_c3n_1 of 2 units','USD',NULL,'["product A"]');
INSERT INTO "changes" VALUES(8,'2026-12-27T12:17:57+00:00','test','edit','Updated stock, cost, supplier, case pack, lead time days of Article A, Kiln','USD',NULL,'["product A", "supplier kiln"]');
INSERT INTO "changes" VALUES(9,'2026-12-27T12:17:57+00:00','test','purchase','Made PO-0001 for 12 units from Kiln','USD',NULL,'["PO-0001"]');
INSERT INTO "changes" VALUES(10,'2026-12-27T12:17:57+00:00','test','delivery','Received 5 units of PO-0001','USD',NULL,'["PO-0001", "product A"]');
INSERT INTO "changes" VALUES(11,'2026-12-27T12:17:57+00:00','python','edit','Set unshipped hours, working days','USD',NULL,'["setting thresholds"]');
INSERT INTO "changes" VALUES(12,'2026-12-27T12:17:57+00:00','test','escalation','Escalated order 4','USD',NULL,'["order table 4"]');
INSERT INTO "changes" VALUES(13,'2026-12-27T12:17:57+00:00','python','escalation','Resolved the escalation of order 4','USD',NULL,'["order table 4"]');
INSERT INTO "changes" VALUES(14,'2026-12-27T12:17:57+00:00','test','escalation','Escalated order 4','USD',NULL,'["order table 4"]');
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
INSERT INTO "contacts" VALUES(1,2,'2025-02-03T00:00:00','Never Ordered','never@example.com','','','DE',2);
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
	PRIMARY KEY (id), 
	CONSTRAINT uq_customers_key UNIQUE ("key")
);
INSERT INTO "customers" VALUES(1,'email:330498c5d9ea09a2',1,'DE');
INSERT INTO "customers" VALUES(2,'email:1d5eac7de1f1d984',NULL,'DE');
INSERT INTO "customers" VALUES(3,'email:1d6a7ed25a347473',5,'DE');
INSERT INTO "customers" VALUES(4,'email:cc3db3f4952b567f',6,'DE');
INSERT INTO "customers" VALUES(5,'name:ada',7,'');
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
INSERT INTO "deliveries" VALUES(1,1,'2026-12-27T12:17:57','D1','[5]',1,0,10);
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
INSERT INTO "escalations" VALUES(1,'table','4','not_shipped','It has been unshipped for 4,656 hours of working days, past the 48 allowed.','2026-12-27T12:17:57','test',12,'2026-12-27T12:17:57','Rang the carrier',13);
INSERT INTO "escalations" VALUES(2,'table','4','not_shipped','Still here','2026-12-27T12:17:57','test',14,NULL,NULL,NULL);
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
INSERT INTO "fulfilments" VALUES(5,0,'shipped','2026-11-27T04:17:55-08:00','','','');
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
INSERT INTO "items" VALUES(1,'A','Article A','','','',1);
INSERT INTO "items" VALUES(2,'B','Article B','','','',1);
INSERT INTO "items" VALUES(3,'S1001','Article 1001','woocommerce:1001','','',1);
INSERT INTO "items" VALUES(4,'A','Article A','A','tools','',1);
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
INSERT INTO "ledger_blocks" VALUES(1,7,20093,20814,20093,20814,'2026-12-17T05:17:55-08:00',7,9,5,1,1,0,1,0,1);
CREATE TABLE ledger_columns (
	block INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	dtype TEXT NOT NULL, 
	data BLOB NOT NULL, 
	PRIMARY KEY (block, name)
);
INSERT INTO "ledger_columns" VALUES(1,'status','<u1',X'02040200010000020100');
INSERT INTO "ledger_columns" VALUES(1,'simulated','<u1',X'00000000000001000000');
INSERT INTO "ledger_columns" VALUES(1,'country','<u1',X'01000000010100010101');
INSERT INTO "ledger_columns" VALUES(1,'channel','<u1',X'00000000030304000303');
INSERT INTO "ledger_columns" VALUES(1,'discount_code','<u1',X'02000000000000020000');
INSERT INTO "ledger_columns" VALUES(1,'day','<u2',X'7D4E7E4EB44EA14E305144514E519A4E44514451');
INSERT INTO "ledger_columns" VALUES(1,'shipping','<i2',X'900100000000000000000000000091FF00000000');
INSERT INTO "ledger_columns" VALUES(1,'tax','<i2',X'01020000000000002B04C901000072FFF6FE1CFF');
INSERT INTO "ledger_columns" VALUES(1,'refund','<u1',X'00000000000000010101');
INSERT INTO "ledger_columns" VALUES(1,'orders','<u1',X'01000001010101000000');
INSERT INTO "ledger_columns" VALUES(1,'cancelled','<u1',X'00010000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'foreign_currency','<u1',X'00000100000000000000');
INSERT INTO "ledger_columns" VALUES(1,'customer','<u1',X'01000000030405010304');
INSERT INTO "ledger_columns" VALUES(1,'units','<i1',X'0300000104020200FFFF');
INSERT INTO "ledger_columns" VALUES(1,'sold','<u1',X'03000001040202000000');
INSERT INTO "ledger_columns" VALUES(1,'gross','<u2',X'B80B00000000E803D4146A0A280A000000000000');
INSERT INTO "ledger_columns" VALUES(1,'discounts','<u2',X'2C0100000000000000007C010000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'returns','<u2',X'0000000000000000000000000000EB0235057704');
INSERT INTO "ledger_columns" VALUES(1,'net','<i2',X'8C0A00000000E803D414EE08280A15FDCBFA89FB');
INSERT INTO "ledger_columns" VALUES(1,'line.entry','<u1',X'00000102030404050607070809');
INSERT INTO "ledger_columns" VALUES(1,'line.item','<u1',X'01020101010303030401020303');
INSERT INTO "ledger_columns" VALUES(1,'line.price','<i4',X'20BCBE00404B4C008096980080969800809698005066CB005066CB005066CB00405DC60000000000000000000000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'line.units','<i1',X'0201000001030102020000FFFF');
INSERT INTO "ledger_columns" VALUES(1,'line.gross','<u2',X'C409F40100000000E8039F0F35056A0A280A0000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'line.discounts','<u2',X'FA003200000000000000000000007C0100000000000000000000');
INSERT INTO "ledger_columns" VALUES(1,'line.returns','<u2',X'0000000000000000000000000000000000006F027C0035057704');
INSERT INTO "ledger_columns" VALUES(1,'line.sold','<u1',X'02010000010301020200000000');
INSERT INTO "ledger_columns" VALUES(1,'line.net','<i2',X'CA08C20100000000E8039F0F3505EE08280A91FD84FFCBFA89FB');
INSERT INTO "ledger_columns" VALUES(1,'line.shipping','<i2',X'4D0143000000000000000000000000000000A3FFEEFF00000000');
INSERT INTO "ledger_columns" VALUES(1,'line.tax','<i2',X'AC01550000000000000020030B01C90100008AFFE8FFF6FE1CFF');
INSERT INTO "ledger_columns" VALUES(1,'item.id','<u1',X'01020304');
INSERT INTO "ledger_columns" VALUES(1,'item.units','<u1',X'03010402');
INSERT INTO "ledger_columns" VALUES(1,'item.sold','<u1',X'03010602');
INSERT INTO "ledger_columns" VALUES(1,'item.gross','<u2',X'AC0DF4013E1F280A');
INSERT INTO "ledger_columns" VALUES(1,'item.discounts','<u2',X'FA0032007C010000');
INSERT INTO "ledger_columns" VALUES(1,'item.returns','<u2',X'6F027C00AC090000');
INSERT INTO "ledger_columns" VALUES(1,'item.net','<u2',X'430A46011614280A');
INSERT INTO "ledger_columns" VALUES(1,'item.shipping','<u1',X'F0310000');
INSERT INTO "ledger_columns" VALUES(1,'item.tax','<u2',X'36013D0006040000');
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
INSERT INTO "ledger_days" VALUES(20093,1,3,3,3000,300,0,2700,400,513,0,0,1,0,0,0,1);
INSERT INTO "ledger_days" VALUES(20094,1,0,0,0,0,0,0,0,0,0,0,0,0,1,0,1);
INSERT INTO "ledger_days" VALUES(20122,1,0,0,0,0,747,-747,-111,-142,0,0,0,0,0,0,0);
INSERT INTO "ledger_days" VALUES(20129,1,1,1,1000,0,0,1000,0,0,0,0,1,0,0,0,1);
INSERT INTO "ledger_days" VALUES(20148,1,0,0,0,0,0,0,0,0,0,0,0,0,0,1,1);
INSERT INTO "ledger_days" VALUES(20784,1,4,4,5332,0,0,5332,0,1067,0,0,1,0,0,0,1);
INSERT INTO "ledger_days" VALUES(20804,1,0,2,2666,380,2476,-190,0,-37,0,0,1,0,0,0,1);
INSERT INTO "ledger_days" VALUES(20814,1,2,2,2600,0,0,2600,0,0,0,0,1,0,0,0,0);
CREATE TABLE ledger_labels (
	id INTEGER NOT NULL, 
	dimension TEXT NOT NULL, 
	text TEXT NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_ledger_labels_dimension UNIQUE (dimension, text)
);
INSERT INTO "ledger_labels" VALUES(1,'country','DE');
INSERT INTO "ledger_labels" VALUES(2,'discount_code','TEN');
INSERT INTO "ledger_labels" VALUES(3,'channel','checkout');
INSERT INTO "ledger_labels" VALUES(4,'channel','simulated');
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
INSERT INTO "links" VALUES('woocommerce','WooCommerce','http://127.0.0.1:34917','127.0.0.1:34917','Fake & Sons',0,'{"since": "2026-12-17T13:07:56", "drafts": []}','[]','[]','America/Los_Angeles','2026-12-17T05:17:56-08:00','2026-12-27T12:17:56','2026-12-17T05:17:56-08:00',NULL,NULL,4);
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
INSERT INTO "listings" VALUES(1,'table','A','2026-12-27T12:17:54','2026-12-27T12:17:55','{"sku": "A", "title": "Article A", "category": "tools", "tags": ["new"], "price": 13000000, "cost": 4000000}',2);
INSERT INTO "listings" VALUES(2,'sync:woocommerce','woocommerce:1001','2026-12-27T12:17:56','2026-12-27T12:17:56','{"id": "woocommerce:1001", "handle": "article-1001", "sku": "S1001", "title": "Article 1001", "description": "Thrown by hand", "category": "Pots & pans", "vendor": "", "tags": [], "status": "active", "ships": true, "price": 13330000, "cost": 4440000, "tracked": true}',4);
INSERT INTO "listings" VALUES(3,'merchant','B','2026-12-27T12:17:56','2026-12-27T12:17:56','{"id": "B", "sku": "B", "title": "Article B", "kind": "fee"}',6);
INSERT INTO "listings" VALUES(4,'merchant','A','2026-12-27T12:17:57','2026-12-27T12:17:57','{"id": "A", "sku": "A", "title": "Article A", "cost": 4250000, "supplier": "Kiln", "case_pack": 6}',8);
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
INSERT INTO "order_lines" VALUES(1,0,1,2,12500000,2,2500,250,0);
INSERT INTO "order_lines" VALUES(1,1,2,1,5000000,1,500,50,0);
INSERT INTO "order_lines" VALUES(2,0,1,1,10000000,1,1000,0,0);
INSERT INTO "order_lines" VALUES(3,0,1,1,10000000,1,1000,0,0);
INSERT INTO "order_lines" VALUES(4,0,1,1,10000000,1,1000,0,0);
INSERT INTO "order_lines" VALUES(5,0,3,3,13330000,3,3999,0,0);
INSERT INTO "order_lines" VALUES(5,1,3,1,13330000,1,1333,0,0);
INSERT INTO "order_lines" VALUES(6,0,3,2,13330000,2,2666,380,0);
INSERT INTO "order_lines" VALUES(7,0,4,2,13000000,2,2600,0,0);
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
INSERT INTO "orders" VALUES(1,'1','table','1','','2025-01-05T00:00:00','2025-02-03T00:00:00','','delivered','','','TEN','USD',20093,1,1,'Zoë Example','zoe example','zoe@example.com','Köln','NW','DE',400,513,0,3613,1);
INSERT INTO "orders" VALUES(2,'2','table','2','','2025-01-06T00:00:00','2025-01-06T00:00:00','','cancelled','','','','USD',20094,1,0,'','','','','','',0,0,0,1000,2);
INSERT INTO "orders" VALUES(3,'3','table','3','','2025-03-01T00:00:00','2025-03-01T00:00:00','','delivered','','','','EUR',20148,1,0,'','','','','','',0,0,0,1000,2);
INSERT INTO "orders" VALUES(4,'4','table','4','','2025-02-10T00:00:00','2025-02-10T00:00:00','','pending','','','','USD',20129,1,0,'','','','','','',0,0,0,1000,2);
INSERT INTO "orders" VALUES(5,'1004','woocommerce','1004','1004','2026-11-27T04:17:55-08:00','2026-12-17T05:17:55-08:00','','shipped','partially_refunded','checkout','','USD',20784,1,3,'Ada Buyer','ada buyer','buyer6@example.com','Köln','NW','DE',0,1067,0,6399,4);
INSERT INTO "orders" VALUES(6,'1006','woocommerce','1006','1006','2026-12-17T04:17:55-08:00','2026-12-17T04:17:55-08:00','','pending','partially_refunded','checkout','','USD',20804,1,4,'Ada Buyer','ada buyer','buyer1@example.com','Köln','NW','DE',0,457,0,2743,4);
INSERT INTO "orders" VALUES(7,'ord_my5tdgfd_c3n_1','simulated','ord_my5tdgfd_c3n_1','','2026-12-27T12:17:57','2026-12-27T12:17:57','','pending','','simulated','','USD',20814,1,5,'Ada','ada','','','','',0,0,0,2600,7);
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
INSERT INTO "payments" VALUES(5,0,'paid','Card','2026-11-27T04:17:55-08:00',NULL);
INSERT INTO "payments" VALUES(6,0,'paid','Card','2026-12-17T04:17:55-08:00',NULL);
CREATE TABLE product_arrays (
	name TEXT NOT NULL, 
	dtype TEXT NOT NULL, 
	data BLOB NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "product_arrays" VALUES('product_of_item','<u1',X'0001020301');
INSERT INTO "product_arrays" VALUES('cost','<i4',X'0000000090D9400000000000C0BF4300');
INSERT INTO "product_arrays" VALUES('is_goods','<u1',X'00010001');
INSERT INTO "product_arrays" VALUES('family','<u1',X'00010203');
INSERT INTO "product_arrays" VALUES('category','<u1',X'00010003');
INSERT INTO "product_arrays" VALUES('vendor','<u1',X'00000000');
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
INSERT INTO "products" VALUES(1,'A','Article A','Article A','A','tools','','Kiln','active','goods',1,0,13000000,4250000,8,'2026-12-27T12:17:57',NULL,6,NULL,'a','tools','[]','["new"]','article a
a
tools
new','','','[]','cost',NULL);
INSERT INTO "products" VALUES(2,'B','Article B','Article B','B','','','','active','fee',0,0,5000000,NULL,NULL,NULL,NULL,NULL,NULL,'b','','[]','[]','article b
b
','','','[]','',NULL);
INSERT INTO "products" VALUES(3,'woocommerce:1001','Article 1001','Article 1001','S1001','Pots & pans','','','active','goods',1,0,13330000,4440000,17,'2026-12-27T12:17:56',NULL,NULL,NULL,'s1001','pots & pans','[]','[]','article 1001
s1001
pots & pans','Thrown by hand','thrown by hand','[]','',NULL);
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
INSERT INTO "purchase_orders" VALUES(1,'Kiln','2026-12-27T12:17:57','2999-01-01','USD','','Back door','','[["A", "A", "Article A", 12, 4250000]]',9);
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
INSERT INTO "refund_lines" VALUES(1,0,0,1,0,623);
INSERT INTO "refund_lines" VALUES(1,1,0,2,0,124);
INSERT INTO "refund_lines" VALUES(5,0,0,3,-1,1333);
INSERT INTO "refund_lines" VALUES(6,0,0,3,-1,1143);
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
INSERT INTO "refunds" VALUES(5,0,'2026-12-17T05:17:55-08:00',20804,1,1599,0,-266,0);
INSERT INTO "refunds" VALUES(6,0,'2026-12-17T04:17:55-08:00',20804,1,1371,0,-228,0);
CREATE TABLE shop (
	id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	currency TEXT NOT NULL, 
	revision BIGINT NOT NULL, 
	demo JSON, 
	extent JSON NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "shop" VALUES(1,'sandbox','USD',14,NULL,'{"first_day": 20093, "first_order_day": 20093, "last_day": 20814, "last_order_day": 20814, "newest": "2026-12-17T05:17:56-08:00", "documents": 7, "lines": 9, "counted": 5, "cancelled": 1, "foreign_currency": 1, "unpriced": 0, "simulated": 1, "undated_refunds": 0, "spread_refunds": 1, "gaps": [[20149, 20784]], "last_imported_day": 20804, "link_notes": []}');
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
INSERT INTO "stock_counts" VALUES(1,1,'','2026-12-27T12:17:54',9,1);
INSERT INTO "stock_counts" VALUES(2,1,'','2026-12-27T12:17:55',7,2);
INSERT INTO "stock_counts" VALUES(3,2,'','2026-12-27T12:17:56',17,4);
INSERT INTO "stock_counts" VALUES(4,4,'','2026-12-27T12:17:57',5,8);
CREATE TABLE supplier_terms (
	id INTEGER NOT NULL, 
	origin TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	lead_time_days INTEGER NOT NULL, 
	change_id INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "supplier_terms" VALUES(1,'merchant','kiln',20,8);
CREATE UNIQUE INDEX ix_escalations_platform ON escalations (platform, number) WHERE resolved_by IS NULL;
CREATE INDEX ix_contacts_customer_id ON contacts (customer_id);
CREATE INDEX ix_items_source_product ON items (source_product);
CREATE UNIQUE INDEX ix_orders_lookup ON orders (lookup, platform, number);
CREATE INDEX ix_orders_day ON orders (day);
CREATE INDEX ix_orders_customer_id ON orders (customer_id);
CREATE INDEX ix_products_sku_search ON products (sku_search);
CREATE INDEX ix_customers_country ON customers (country, "key");
CREATE INDEX ix_archive_change_id ON archive (change_id);
CREATE INDEX ix_stock_counts_listing_id ON stock_counts (listing_id);
COMMIT;
