<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>millrace</groupId>
    <artifactId>millrace</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>millrace-engine</artifactId>
  <description>The pipeline: load, Reader, queue, Writer and units of work. Knows no SQL.</description>

  <dependencies>
    <dependency>
      <groupId>millrace</groupId>
      <artifactId>millrace-script-api</artifactId>
    </dependency>
    <dependency>
      <groupId>millrace</groupId>
      <artifactId>millrace-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.dynatrace.hash4j</groupId>
      <artifactId>hash4j</artifactId>
      <version>0.31.0</version>
    </dependency>
  </dependencies>
</project>
