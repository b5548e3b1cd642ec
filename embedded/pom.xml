<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>millrace</groupId>
    <artifactId>millrace</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>millrace-embedded</artifactId>
  <description>SQLite and DuckDB as targets, and as sources of a refresh.</description>

  <dependencies>
    <dependency>
      <groupId>millrace</groupId>
      <artifactId>millrace-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>millrace</groupId>
      <artifactId>millrace-sql</artifactId>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
    </dependency>
  </dependencies>
</project>
