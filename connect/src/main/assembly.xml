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
      <useTransitiveFiltering>true</useTransitiveFiltering>
      <!-- The worker has its own logging. -->
      <excludes>
        <exclude>org.slf4j:*</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>
