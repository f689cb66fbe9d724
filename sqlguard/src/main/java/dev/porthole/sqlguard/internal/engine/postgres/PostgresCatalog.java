package dev.porthole.sqlguard.internal.engine.postgres;

import dev.porthole.core.names.ObjectName;
import dev.porthole.core.spi.catalog.CatalogObject;
import dev.porthole.sqlguard.internal.catalog.CatalogQueries;
import dev.porthole.sqlguard.internal.catalog.Matching;
import dev.porthole.sqlguard.internal.catalog.Sql;
import dev.porthole.sqlguard.internal.catalog.Where;
import dev.porthole.sqlguard.internal.jdbc.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PostgreSQL's catalog, which every login can read. Object IDs below 16384 are the system's own. */
final class PostgresCatalog implements CatalogQueries {
    private static final String TAG_START = "\\$(?:[\\p{L}_][\\p{L}\\p{N}_]*+)?";

    /** The start of what {@code pg_get_functiondef} writes, up to the tag that opens the body. */
    private static final Pattern SQL_ROUTINE = Pattern.compile(
            "(?s)CREATE OR REPLACE [^$]*?\\n LANGUAGE (?:sql|plpgsql)\\n[^$]*?AS (" + TAG_START + "\\$)");

    private static final Sql RELATION_KIND = Sql.of("""
            CASE WHEN c.relispartition THEN 'PARTITION' WHEN c.relkind = 'r' THEN 'TABLE'
                 WHEN c.relkind = 'p' THEN 'PARTITIONED_TABLE' WHEN c.relkind = 'f' THEN 'FOREIGN_TABLE'
                 WHEN c.relkind = 'v' THEN 'VIEW' ELSE 'MATERIALIZED_VIEW' END""");
    private static final Sql ROUTINE_KIND = Sql.of("CASE p.prokind WHEN 'p' THEN 'PROCEDURE' ELSE 'FUNCTION' END");

    /** From this version on, a constraint can be {@code NOT ENFORCED}, and a {@code NOT NULL} can be {@code NOT VALID}. */
    private final boolean since18;

    PostgresCatalog() {
        this(false);
    }

    private PostgresCatalog(boolean since18) {
        this.since18 = since18;
    }

    @Override
    public CatalogQueries forServer(Connection connection) throws SQLException {
        return new PostgresCatalog(PostgresConnector.majorVersion(connection) >= 18);
    }

    /** Of a constraint {@code k}. One that is not enforced is never validated. */
    private Sql enforced() {
        return Sql.of(since18 ? "k.conenforced" : "true");
    }

    /** Joins {@code c} to its schema {@code n}, if it is a lasting table or view of the user's own. */
    private static Sql relation(Where where) {
        return Sql.of("""
                JOIN pg_namespace n ON n.oid = c.relnamespace AND c.oid >= 16384 AND c.relpersistence <> 't'
                  AND c.relkind IN ('r', 'p', 'f', 'v', 'm') AND n.nspname <> 'information_schema' AND {}""", where.on("n.nspname", "c.relname"));
    }

    /** As {@link #relation}, for a routine {@code p}. */
    private static Sql routine(Where where) {
        return Sql.of("""
                JOIN pg_namespace n ON n.oid = p.pronamespace AND p.oid >= 16384
                  AND n.nspname NOT LIKE 'pg!_%' ESCAPE '!' AND n.nspname <> 'information_schema' AND {}""", where.on("n.nspname", "p.proname"));
    }

    @Override
    public DefinitionSyntax definitionSyntax() {
        return new DefinitionSyntax("public", Set.of("LIMIT"));
    }

    /** The body of a routine in SQL or PL/pgSQL is code, though dollar quotes make it a string. */
    @Override
    public String asCode(String definition) {
        Matcher routine = SQL_ROUTINE.matcher(definition);
        if (!routine.lookingAt()) {
            return definition;
        }
        String tag = routine.group(1);
        boolean endsAnotherTag = Pattern.compile(TAG_START + Pattern.quote(tag))
                .matcher(definition)
                .find();
        return endsAnotherTag ? definition : definition.replace(tag, ";".repeat(tag.length()));
    }

    @Override
    public Sql database() {
        return Sql.of("SELECT current_database()");
    }

    @Override
    public Sql databases() {
        return Sql.of("""
                SELECT datname FROM pg_database
                WHERE datallowconn AND NOT datistemplate AND has_database_privilege(oid, 'CONNECT') ORDER BY 1""");
    }

    @Override
    public Sql relations(Where where) {
        return Sql.of("""
                SELECT n.nspname AS schema_name, c.relname AS object_name, {} AS kind, n.nspname = current_schema()
                FROM pg_class c {}""", RELATION_KIND, relation(where));
    }

    @Override
    public Sql routineNames(Where where) {
        return Sql.of("""
                SELECT DISTINCT n.nspname AS schema_name, p.proname AS object_name, {} AS kind,
                  n.nspname = current_schema()
                FROM pg_proc p {}""", ROUTINE_KIND, routine(where));
    }

    /** Until a table is analysed it has no estimate, and the count of live rows stands in. */
    @Override
    public Sql summaries(Where where, List<CatalogObject> tables) {
        return Sql.of("""
                SELECT n.nspname, c.relname, obj_description(c.oid, 'pg_class'),
                  CASE WHEN c.relkind = 'p' THEN (
                         SELECT sum(CASE WHEN leaf.reltuples > 0 THEN leaf.reltuples::bigint
                                         ELSE pg_stat_get_live_tuples(leaf.oid) END)::bigint
                         FROM pg_class leaf
                         WHERE leaf.oid = ANY (ARRAY(SELECT relid::oid FROM pg_partition_tree(c.oid) WHERE isleaf)))
                       WHEN c.reltuples > 0 THEN c.reltuples::bigint
                       WHEN c.relkind IN ('r', 'm') AND (pg_stat_get_live_tuples(c.oid) > 0 OR c.reltuples = 0)
                         THEN pg_stat_get_live_tuples(c.oid) END,
                  CASE WHEN c.relkind = 'p' THEN pg_get_partkeydef(c.oid) || ', partitions: '
                         || (SELECT count(*) FROM pg_inherits WHERE inhparent = c.oid)
                       WHEN c.relispartition THEN 'of ' || pg_partition_root(c.oid) || ' '
                         || pg_get_expr(c.relpartbound, c.oid) END,
                  has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')
                FROM pg_class c {}""", relation(where));
    }

    @Override
    public Sql columns(Where where) {
        Sql keepsOldNulls = Sql.of(!since18 ? "false" : """
                EXISTS (SELECT FROM pg_constraint
                        WHERE conrelid = c.oid AND contype = 'n' AND NOT convalidated AND conkey[1] = a.attnum)""");
        return Sql.of("""
                SELECT n.nspname, c.relname, a.attname, format_type(a.atttypid, a.atttypmod),
                  CASE WHEN a.atttypid >= 16384 THEN (
                    SELECT CASE WHEN t.typtype = 'd' THEN format_type(t.typbasetype, t.typtypmod) ELSE (
                      SELECT 'enum(' || string_agg(quote_literal(enumlabel), ',' ORDER BY enumsortorder) || ')'
                      FROM pg_enum WHERE enumtypid IN (t.oid, t.typelem)) END
                    FROM pg_type t WHERE t.oid = a.atttypid) END,
                  NOT a.attnotnull OR {},
                  CASE WHEN a.atthasdef AND a.attgenerated = '' THEN (
                    SELECT pg_get_expr(adbin, adrelid, true) FROM pg_attrdef WHERE adrelid = c.oid AND adnum = a.attnum) END,
                  CASE WHEN a.attidentity = 'a' THEN 'identity always' WHEN a.attidentity = 'd' THEN 'identity'
                       WHEN a.attgenerated <> '' THEN (
                         SELECT 'as ' || pg_get_expr(adbin, adrelid, true) FROM pg_attrdef
                         WHERE adrelid = c.oid AND adnum = a.attnum) END,
                  d.description
                FROM pg_class c {}
                JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
                LEFT JOIN pg_description d
                  ON d.objoid = c.oid AND d.classoid = 'pg_class'::regclass AND d.objsubid = a.attnum
                ORDER BY c.oid, a.attnum""", keepsOldNulls, relation(where));
    }

    @Override
    public Sql keyColumns(Where where, List<String> patterns) {
        return Sql.of("""
                SELECT n.nspname, c.relname, a.attname,
                  format_type(CASE WHEN a.atttypid < 16384 THEN a.atttypid ELSE (
                    SELECT coalesce(nullif(typbasetype, 0), oid) FROM pg_type WHERE oid = a.atttypid) END, NULL),
                  coalesce(a.attnum = ANY (k.conkey), false)
                FROM pg_class c {}
                LEFT JOIN pg_constraint k ON k.conrelid = c.oid AND k.contype = 'p'
                JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
                WHERE c.relkind IN ('r', 'p') AND NOT c.relispartition AND (a.attnum = ANY (k.conkey) OR {})""", relation(where), like("a.attname", patterns, false));
    }

    @Override
    public String binaryLiteral(String digits) {
        return "'\\x" + digits + "'";
    }

    @Override
    public Sql indexes(Where where) {
        return Sql.of("""
                SELECT n.nspname, c.relname, i.relname,
                  CASE WHEN NOT x.indisvalid OR NOT x.indisunique THEN 'PLAIN'
                       WHEN x.indisprimary THEN 'PRIMARY' ELSE 'UNIQUE' END,
                  CASE WHEN x.indkey[k] = 0 THEN pg_get_indexdef(x.indexrelid, k + 1, true)
                       ELSE (SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum = x.indkey[k]) END
                    || CASE WHEN x.indoption[k] & 1 = 1 THEN ' DESC' ELSE '' END,
                  k >= x.indnkeyatts, pg_get_expr(x.indpred, c.oid, true),
                  nullif(concat_ws(', ', (SELECT amname FROM pg_am WHERE oid = i.relam AND amname <> 'btree'),
                                   CASE WHEN NOT x.indisvalid THEN 'invalid' END), '')
                FROM pg_class c {}
                JOIN pg_index x ON x.indrelid = c.oid
                JOIN pg_class i ON i.oid = x.indexrelid
                CROSS JOIN LATERAL unnest(ARRAY(SELECT generate_series(0, x.indnatts - 1))) k
                ORDER BY c.oid, i.relname, k""", relation(where));
    }

    /** A key that is declared on partitions counts as their root's. {@code pg_depend} finds both ends by index. */
    @Override
    public Sql foreignKeys(Where where) {
        Sql touching = where.picksAll() ? Sql.of("true") : Sql.of("""
                k.oid = ANY (ARRAY(
                  SELECT objid FROM pg_depend
                  WHERE classid = 'pg_constraint'::regclass AND refclassid = 'pg_class'::regclass
                    AND refobjid = ANY (ARRAY(
                      SELECT unnest(c.oid || ARRAY(SELECT relid::oid FROM pg_partition_tree(c.oid) WHERE c.relkind = 'p'))
                      FROM pg_class c {}))))""", relation(where));
        return Sql.of("""
                SELECT (SELECT nspname FROM pg_namespace WHERE oid = s.relnamespace), s.relname, k.oid, k.conname,
                  (SELECT attname FROM pg_attribute WHERE attrelid = k.conrelid AND attnum = pair.source),
                  (SELECT nspname FROM pg_namespace WHERE oid = t.relnamespace), t.relname,
                  (SELECT attname FROM pg_attribute WHERE attrelid = k.confrelid AND attnum = pair.target),
                  CASE k.confdeltype WHEN 'c' THEN 'CASCADE' WHEN 'n' THEN 'SET NULL' WHEN 'd' THEN 'SET DEFAULT' END,
                  CASE WHEN k.convalidated THEN NULL WHEN {} THEN 'not validated' ELSE 'not enforced' END
                FROM pg_constraint k
                JOIN pg_class s ON s.oid = coalesce(pg_partition_root(k.conrelid), k.conrelid) AND s.relpersistence <> 't'
                JOIN pg_class t ON t.oid = coalesce(pg_partition_root(k.confrelid), k.confrelid)
                CROSS JOIN LATERAL unnest(k.conkey, k.confkey) WITH ORDINALITY pair(source, target, position)
                WHERE k.contype = 'f' AND k.conparentid = 0 AND {}
                ORDER BY s.relname, k.conname, k.oid, pair.position""", enforced(), touching);
    }

    @Override
    public Sql routines(Where where) {
        return Sql.of("""
                SELECT n.nspname, p.proname, {}, oidvectortypes(p.proargtypes), pg_get_function_result(p.oid),
                  obj_description(p.oid, 'pg_proc'), a.name, format_type(a.type, NULL),
                  CASE a.mode WHEN 'o' THEN 'OUT' WHEN 'b' THEN 'INOUT' WHEN 'v' THEN 'VARIADIC' ELSE 'IN' END,
                  pg_get_function_arg_default(p.oid, a.position::int)
                FROM pg_proc p {}
                LEFT JOIN LATERAL unnest(coalesce(p.proallargtypes, p.proargtypes::oid[]), p.proargnames, p.proargmodes)
                  WITH ORDINALITY a(type, name, mode, position) ON a.mode IS DISTINCT FROM 't'
                ORDER BY 1, 2, 4, a.position""", ROUTINE_KIND, routine(where));
    }

    @Override
    public Sql definitions(Where where) {
        return Sql.of(
                """
                SELECT n.nspname AS schema_name, c.relname AS object_name, {} AS kind, '' AS label,
                  pg_get_viewdef(c.oid, true) AS body
                FROM pg_class c {} WHERE c.relkind IN ('v', 'm')
                UNION ALL
                SELECT n.nspname, c.relname, 'TRIGGER', g.tgname::text,
                  pg_get_triggerdef(g.oid, true) || CASE g.tgenabled WHEN 'D' THEN ' -- disabled' ELSE '' END
                FROM pg_class c {} JOIN pg_trigger g ON g.tgrelid = c.oid
                WHERE NOT g.tgisinternal AND NOT c.relispartition
                UNION ALL
                SELECT n.nspname, c.relname, 'CHECK', k.conname::text, pg_get_expr(k.conbin, c.oid, true)
                  || CASE WHEN k.convalidated THEN '' WHEN {} THEN ' NOT VALID' ELSE ' NOT ENFORCED' END
                FROM pg_class c {} JOIN pg_constraint k ON k.conrelid = c.oid AND k.contype = 'c'
                UNION ALL
                SELECT n.nspname, p.proname, {}, oidvectortypes(p.proargtypes),
                  CASE WHEN p.prokind <> 'a' THEN pg_get_functiondef(p.oid) ELSE (
                    SELECT format('CREATE AGGREGATE %s (SFUNC = %s, STYPE = %s)',
                                  p.oid::regprocedure, aggtransfn, aggtranstype::regtype)
                    FROM pg_aggregate WHERE aggfnoid = p.oid) END
                FROM pg_proc p {}""",
                RELATION_KIND,
                relation(where),
                relation(where),
                enforced(),
                relation(where),
                ROUTINE_KIND,
                routine(where));
    }

    /** What views and standard SQL bodies use is tracked. Any other body is only a string. */
    @Override
    public Optional<Sql> users(Session session, ObjectName table, Matching itsName) {
        return Optional.of(
                Sql.of("""
                WITH dependent AS MATERIALIZED (
                  SELECT classid, objid FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid = (
                    SELECT oid FROM pg_class
                    WHERE relname = {} AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = {})))
                SELECT (SELECT nspname FROM pg_namespace WHERE oid = c.relnamespace) AS schema_name,
                  c.relname AS object_name, {} AS kind, '' AS label, NULL AS body
                FROM pg_class c WHERE c.relpersistence <> 't' AND c.oid = ANY (ARRAY(
                  SELECT ev_class FROM pg_rewrite
                  WHERE oid = ANY (ARRAY(SELECT objid FROM dependent WHERE classid = 'pg_rewrite'::regclass))))
                UNION ALL
                SELECT (SELECT nspname FROM pg_namespace WHERE oid = p.pronamespace), p.proname, {}, '',
                  nullif(p.prosrc, '')
                FROM pg_proc p WHERE p.oid >= 16384 AND ({} OR p.prosrc = '' AND p.oid = ANY (ARRAY(
                  SELECT objid FROM dependent WHERE classid = 'pg_proc'::regclass)))""", table.name(), table.schema(), RELATION_KIND, ROUTINE_KIND, itsName.in("p.prosrc")));
    }

    /**
     * The two large catalogs, of tables and of columns, are each scanned once. All else goes by index. A row is unpacked
     * only as far as it is tested, so the scans tell a dropped column and an index by the type that they lack.
     */
    @Override
    public Sql search(Where where, Matching matching) {
        return Sql.of(
                """
                WITH named AS MATERIALIZED (
                  SELECT oid, relname FROM pg_class
                  WHERE oid >= 16384 AND reltype <> 0 AND relkind IN ('r', 'p', 'f', 'v', 'm') AND {}),
                found (relation, position, name, type, modifier) AS MATERIALIZED (
                  SELECT oid, 0, NULL::name, NULL::oid, NULL::int FROM named WHERE {}
                  UNION ALL
                  SELECT attrelid, attnum, attname, atttypid, atttypmod FROM pg_attribute
                  WHERE attnum > 0 AND {} AND atttypid <> 0
                  UNION ALL
                  SELECT attrelid, attnum, attname, atttypid, atttypmod FROM named JOIN pg_attribute ON attrelid = oid
                  WHERE {} AND attnum > 0 AND {} AND NOT attisdropped
                  UNION ALL
                  SELECT objoid, objsubid, attname, atttypid, atttypmod
                  FROM pg_description LEFT JOIN pg_attribute ON attrelid = objoid AND attnum = objsubid
                  WHERE objoid >= 16384 AND classoid = 'pg_class'::regclass AND {})
                SELECT n.nspname AS schema_name, c.relname AS object_name,
                  CASE WHEN position > 0 THEN 'COLUMN' ELSE {} END AS kind, name AS column_name,
                  format_type(type, modifier), d.description
                FROM found
                CROSS JOIN LATERAL (SELECT * FROM pg_class WHERE oid = relation AND NOT relispartition OFFSET 0) c {}
                LEFT JOIN pg_description d
                  ON d.objoid = relation AND d.classoid = 'pg_class'::regclass AND d.objsubid = position
                UNION ALL
                SELECT n.nspname, p.proname, {}, NULL, NULL, obj_description(p.oid, 'pg_proc')
                FROM pg_proc p {} WHERE {} OR {}""",
                matching.partlyIn("relname"),
                matching.in("relname"),
                inColumnName(matching),
                Sql.of(String.valueOf(matching.canBeShared())),
                matching.inColumn("relname", "attname"),
                matching.in("description"),
                RELATION_KIND,
                relation(where),
                ROUTINE_KIND,
                routine(where),
                matching.in("p.proname"),
                matching.in("obj_description(p.oid, 'pg_proc')"));
    }

    /** Every column is put to this test. One for each word is quicker than one for an array, and digits have no case. */
    private static Sql inColumnName(Matching matching) {
        List<Sql> each = Where.patterns(matching.terms().words(), true).stream()
                .map(pattern -> Sql.of(
                        "{} LIKE (SELECT like_escape({}, '!'))",
                        Sql.of(pattern.chars().anyMatch(Character::isLetter) ? "lower(attname)" : "attname"),
                        pattern))
                .toList();
        return matching.terms().needsAll() && !each.isEmpty() ? Sql.joined(" AND ", each) : matching.in("attname");
    }

    /** A row's text is lowered once, and the subquery keeps the patterns from being worked out again for each row. */
    @Override
    public Sql like(String expression, List<String> patterns, boolean all) {
        List<Sql> each = patterns.stream()
                .map(pattern -> Sql.of("like_escape({}, '!')", pattern))
                .toList();
        return Sql.of(
                "lower(" + expression + " COLLATE \"C\") LIKE " + (all ? "ALL" : "ANY")
                        + " ((SELECT ARRAY[{}])::text[])",
                Sql.joined(", ", each));
    }
}
