<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>millrace</groupId>
    <artifactId>millrace</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>millrace-connect</artifactId>
  <description>The Kafka Connect plugin.</description>

  <dependencies>
    <dependency>
      <groupId>millrace</groupId>
      <artifactId>millrace-app</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <!-- The demo's servers, the console, and an engine whose file admits one process. -->
        <exclusion>
          <groupId>millrace</groupId>
          <artifactId>millrace-sandbox</artifactId>
        </exclusion>
        <exclusion>
          <groupId>millrace</groupId>
          <artifactId>millrace-web</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.duckdb</groupId>
          <artifactId>duckdb_jdbc</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>millrace</groupId>
      <artifactId>millrace-kafka</artifactId>
    </dependency>
    <!-- The worker has these. -->
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>connect-api</artifactId>
      <version>${kafka.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>millrace</groupId>
      <artifactId>millrace-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>src/main/assembly.xml</descriptor>
              </descriptors>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <recompressZippedFiles>false</recompressZippedFiles>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
            <configuration>
              <argLine>-XX:+UseSerialGC -XX:TieredStopAtLevel=1</argLine>
              <systemPropertyVariables>
                <plugin>${project.build.directory}/${project.build.finalName}.zip</plugin>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
