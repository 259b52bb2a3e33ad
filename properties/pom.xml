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
  <artifactId>switchcheck-properties</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.switchcheck</groupId>
      <artifactId>switchcheck-conformance</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
    <dependency>
      <!-- Or a dependent project would get jqwik's older platform, which Jupiter cannot run on. -->
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-engine</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Defaults for the checks on swco; -D on the command line overrides each. -->
          <systemPropertyVariables>
            <subject>swco</subject>
            <arch>all</arch>
            <seed>1</seed>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
