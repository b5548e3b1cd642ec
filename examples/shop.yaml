# yaml-language-server: $schema=../docs/replication-file.schema.json
# Try this file with `millrace check shop.yaml`, and start it with `millrace run shop.yaml`.
source: postgresql://app:${SOURCE_PASSWORD}@db1/shop?sslmode=verify-full&sslrootcert=authority.crt
target: mariadb://dw:${file:target.password}@db2/shop?sslMode=verify-full&serverSslCert=authority.crt
tables:
  public.*:
  public.scratch: {skip: true}
  orders: {exclude: [card_number]}
