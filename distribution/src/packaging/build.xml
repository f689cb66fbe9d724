<?xml version="1.0" encoding="UTF-8"?>
<!-- Lays out the installation and its packages. Maven calls these targets; see the pom for when. -->
<project name="porthole" basedir="../..">
  <property name="sources" location="src"/>
  <property name="installation" location="${project.build.directory}/porthole"/>

  <target name="installation" description="bin and lib, which is all that running Porthole needs">
    <!-- Deleted, not overwritten: a server that is running keeps the files that it has open. -->
    <delete dir="${installation}"/>
    <copy file="${project.build.directory}/merged.jar" tofile="${installation}/lib/porthole.jar"/>
    <copy file="${org.mariadb.jdbc:mariadb-java-client:jar}" tofile="${installation}/lib/mariadb-java-client.jar"/>
    <copy file="${org.xerial:sqlite-jdbc:jar}" tofile="${installation}/lib/sqlite-jdbc.jar"/>
    <copy todir="${installation}/lib">
      <fileset dir="${sources}/launcher/lib"/>
    </copy>

    <!-- A class cache is named for the build's content, so that no other build can be started from it. -->
    <checksum totalproperty="digest" algorithm="SHA-256" todir="${project.build.directory}/checksums" forceoverwrite="true">
      <fileset dir="${installation}/lib"/>
    </checksum>
    <loadresource property="build">
      <propertyresource name="digest"/>
      <filterchain>
        <replaceregex pattern="(.{12}).*" replace="\1"/>
      </filterchain>
    </loadresource>
    <copy todir="${installation}/bin" encoding="UTF-8">
      <fileset dir="${sources}/launcher/bin"/>
      <filterchain>
        <replacestring from="@BUILD@" to="${build}"/>
      </filterchain>
    </copy>
    <chmod file="${installation}/bin/porthole" perm="755"/>
  </target>

  <target name="packages" depends="portable, self-contained" description="Every archive, in target/packages"/>

  <target name="contents">
    <property name="packages" location="${project.build.directory}/packages"/>
    <property name="notices" location="${project.build.directory}/notices"/>
    <property name="name" value="porthole-${project.version}"/>
    <delete dir="${packages}"/>
    <delete dir="${notices}"/>
    <mkdir dir="${packages}"/>

    <copy file="../LICENSE" todir="${notices}"/>
    <copy todir="${notices}/licenses" includeemptydirs="false">
      <fileset dir="${project.build.directory}/third-party"/>
    </copy>
  </target>

  <!-- The archives share one layout: the installation and the notices, under a prefix. -->
  <macrodef name="zip-installation">
    <attribute name="file"/>
    <attribute name="prefix" default="${name}"/>
    <element name="more" implicit="true" optional="true"/>
    <sequential>
      <zip destfile="${packages}/@{file}" level="1" filesonly="true">
        <zipfileset dir="${installation}" prefix="@{prefix}" includes="bin/porthole" filemode="755"/>
        <zipfileset dir="${installation}" prefix="@{prefix}" excludes="bin/porthole"/>
        <zipfileset dir="${notices}" prefix="@{prefix}"/>
        <more/>
      </zip>
    </sequential>
  </macrodef>

  <macrodef name="tar-installation">
    <attribute name="file"/>
    <element name="more" implicit="true" optional="true"/>
    <sequential>
      <tar destfile="${packages}/@{file}" compression="gzip" longfile="posix">
        <tarfileset dir="${installation}" prefix="${name}" includes="bin/porthole" filemode="755"/>
        <tarfileset dir="${installation}" prefix="${name}" excludes="bin/porthole"/>
        <tarfileset dir="${notices}" prefix="${name}"/>
        <more/>
      </tar>
    </sequential>
  </macrodef>

  <target name="portable" depends="contents">
    <tar-installation file="${name}.tar.gz"/>
    <zip-installation file="${name}.zip"/>
    <copy file="${sources}/packaging/manifest.json" todir="${project.build.directory}/bundle" overwrite="true">
      <filterset>
        <filter token="VERSION" value="${project.version}"/>
      </filterset>
    </copy>
    <zip-installation file="${name}.mcpb" prefix="">
      <fileset dir="${project.build.directory}/bundle"/>
    </zip-installation>
  </target>

  <target name="runtime" depends="contents">
    <property name="runtime" location="${project.build.directory}/runtime"/>
    <condition property="system" value="windows"><os family="windows"/></condition>
    <condition property="system" value="macos"><os family="mac"/></condition>
    <property name="system" value="linux"/>
    <condition property="windows-modules" value=",jdk.crypto.mscapi" else=""><os family="windows"/></condition>
    <!-- What jdeps finds, and what only services reach: curves for TLS, Kerberos, and SQL Server's code pages. -->
    <property name="modules" value="java.desktop,java.management,java.naming,java.net.http,java.security.jgss,java.security.sasl,java.sql,jdk.charsets,jdk.crypto.ec,jdk.net,jdk.security.auth,jdk.security.jgss,jdk.unsupported${windows-modules}"/>
    <delete dir="${runtime}"/>
    <exec executable="${java.home}/bin/jlink" failonerror="true">
      <arg line="-J-XX:+UseSerialGC --add-modules ${modules} --strip-java-debug-attributes --no-header-files --no-man-pages"/>
      <arg value="--output"/>
      <arg file="${runtime}"/>
    </exec>
  </target>

  <target name="self-contained" depends="runtime" xmlns:if="ant:if" xmlns:unless="ant:unless">
    <condition property="windows"><os family="windows"/></condition>
    <tar-installation file="${name}-${system}-${os.arch}.tar.gz" unless:set="windows">
      <tarfileset dir="${runtime}" prefix="${name}/runtime" includes="bin/* lib/jspawnhelper" filemode="755"/>
      <tarfileset dir="${runtime}" prefix="${name}/runtime" excludes="bin/* lib/jspawnhelper"/>
    </tar-installation>
    <zip-installation file="${name}-${system}-${os.arch}.zip" if:set="windows">
      <zipfileset dir="${runtime}" prefix="${name}/runtime"/>
    </zip-installation>
  </target>
</project>
