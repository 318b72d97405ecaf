create table sales (item text, sold integer);
insert into sales values ('lantern', 3), ('rope', 1);
