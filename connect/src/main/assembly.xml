<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>plugin</id>
  <formats>
    <format>zip</format>
  </formats>
  <files>
    <file>
      <source>../LICENSE</source>
    </file>
  </files>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <scope>runtime</scope>
      <!-- The worker has these. -->
      <excludes>
        <exclude>org.slf4j:*</exclude>
        <exclude>org.apache.kafka:*</exclude>
        <exclude>*:lz4-java</exclude>
        <exclude>*:snappy-java</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>
