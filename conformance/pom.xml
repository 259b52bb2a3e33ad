<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.switchcheck</groupId>
    <artifactId>switchcheck-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>switchcheck-conformance</artifactId>

  <dependencies>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers</artifactId>
      <version>2.0.5</version>
    </dependency>
    <dependency>
      <groupId>org.tomlj</groupId>
      <artifactId>tomlj</artifactId>
      <version>1.1.1</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-text</artifactId>
      <version>1.14.0</version>
    </dependency>
    <dependency>
      <groupId>com.samskivert</groupId>
      <artifactId>jmustache</artifactId>
      <version>1.16</version>
    </dependency>
    <dependency>
      <groupId>net.fornwall</groupId>
      <artifactId>jelf</artifactId>
      <version>0.9.0</version>
    </dependency>
  </dependencies>

  <build>
    <!-- The bundle keeps the checkout's layout, so that relative paths in manifests hold. -->
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>..</directory>
        <targetPath>dev/switchcheck/bundle/files</targetPath>
        <includes>
          <include>conformance/src/main/native/**</include>
          <include>core-native/include/**</include>
          <include>core-native/src/**</include>
          <include>core-native/runtime/**</include>
          <include>docker/Dockerfile</include>
          <include>subjects/**</include>
        </includes>
        <excludes>
          <exclude>subjects/faults/**</exclude>
          <exclude>**/switchcheck-out/**</exclude>
        </excludes>
      </resource>
    </resources>
  </build>
</project>
