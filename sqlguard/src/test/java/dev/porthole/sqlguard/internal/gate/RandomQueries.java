package dev.porthole.sqlguard.internal.gate;

import dev.porthole.core.Engine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Builds nested queries that run on every engine, and knows by construction which outputs hold marked data. */
final class RandomQueries {
    /** Each value of a sensitive column repeats this, so that no slice or change of case loses it. */
    static final String MARK = "zq";

    private static final List<String> CLEAR_NAMES = List.of("label", "city", "title", "remark");
    private static final List<String> NAMES = List.of("label", "city", "title", "remark", "email", "ssn", "phone");

    private final Random random;
    private final Engine engine;
    private final List<String> commonTables = new ArrayList<>();
    private int aliases;

    /** A column or an expression, and whether it derives from a sensitive column. */
    record Value(String sql, boolean sensitive) {}

    record Table(String sql, List<Value> columns) {}

    RandomQueries(long seed, Engine engine) {
        this.random = new Random(seed);
        this.engine = engine;
    }

    static String[] fixture() {
        String marked = "'" + MARK.repeat(6) + "'";
        return new String[] {
            "CREATE TABLE members (label varchar(60), email varchar(60), city varchar(60), ssn varchar(60))",
            "CREATE TABLE vendors (phone varchar(60), title varchar(60))",
            "INSERT INTO members VALUES ('abc', %1$s, 'def', %1$s)".formatted(marked),
            "INSERT INTO vendors VALUES (%s, 'ghi')".formatted(marked),
            "CREATE VIEW swapped AS SELECT ssn AS label, label AS remark, upper(email) AS title FROM members"
        };
    }

    Table statement() {
        Table query = query(3, 0);
        return commonTables.isEmpty()
                ? query
                : new Table("WITH " + String.join(", ", commonTables) + " " + query.sql(), query.columns());
    }

    /** With a width of 0, of any width. */
    private Table query(int depth, int width) {
        Table first = select(depth, width);
        if (depth == 0 || random.nextInt(4) > 0) {
            return first;
        }
        Table second = select(depth - 1, first.columns().size());
        List<Value> columns = new ArrayList<>();
        for (Value column : first.columns()) {
            columns.add(new Value(
                    column.sql(),
                    column.sensitive() || second.columns().get(columns.size()).sensitive()));
        }
        return new Table(first.sql() + " UNION ALL " + second.sql(), columns);
    }

    private Table select(int depth, int width) {
        Table source = source(depth);
        String alias = "t" + aliases++;
        String from = " FROM " + source.sql() + " " + alias;
        if (width == 0 && random.nextInt(4) == 0) {
            return new Table("SELECT " + (random.nextBoolean() ? "*" : alias + ".*") + from, source.columns());
        }
        boolean joined = random.nextInt(3) == 0;
        List<Value> inScope = new ArrayList<>(qualified(source, joined || random.nextBoolean() ? alias + "." : ""));
        if (joined) {
            Table other = source(Math.max(0, depth - 1));
            String otherAlias = "t" + aliases++;
            from += " LEFT JOIN " + other.sql() + " " + otherAlias + " ON 1 = 1";
            inScope.addAll(qualified(other, otherAlias + "."));
        }
        List<String> names = shuffled(NAMES);
        List<String> items = new ArrayList<>();
        List<Value> columns = new ArrayList<>();
        for (String name : names.subList(0, width == 0 ? 1 + random.nextInt(3) : width)) {
            Value value = expression(inScope, 2);
            items.add(value.sql() + " AS " + name);
            columns.add(new Value(name, value.sensitive()));
        }
        return new Table("SELECT " + String.join(", ", items) + from, columns);
    }

    private Table source(int depth) {
        if (depth == 0) {
            return pick(List.of(
                    new Table("members", List.of(clear("label"), marked("email"), clear("city"), marked("ssn"))),
                    new Table("vendors", List.of(marked("phone"), clear("title"))),
                    new Table("swapped", List.of(marked("label"), clear("remark"), marked("title")))));
        }
        Table inner = query(depth - 1, 0);
        if (random.nextBoolean()) {
            return new Table("(" + inner.sql() + ")", inner.columns());
        }
        List<String> names = shuffled(CLEAR_NAMES).subList(0, inner.columns().size());
        List<Value> columns = new ArrayList<>();
        inner.columns().forEach(column -> columns.add(new Value(names.get(columns.size()), column.sensitive())));
        String name = "c" + aliases++;
        commonTables.add(name + " (" + String.join(", ", names) + ") AS (" + inner.sql() + ")");
        return new Table(name, columns);
    }

    private Value expression(List<Value> inScope, int depth) {
        if (depth == 0 || random.nextBoolean()) {
            return pick(inScope);
        }
        Value first = expression(inScope, depth - 1);
        Value second = expression(inScope, depth - 1);
        String substring = engine == Engine.SQLITE ? "substr" : "substring";
        String text = engine == Engine.MYSQL ? "char(60)" : "varchar(60)";
        String template = pick(List.of(
                "upper(%s)",
                substring + "(%s, 1, 8)",
                "CAST(%s AS " + text + ")",
                "(SELECT %s)",
                "concat(%s, %s)",
                "coalesce(%s, %s)",
                "CASE WHEN 1 = 0 THEN %s ELSE %s END"));
        boolean usesSecond = template.indexOf("%s") != template.lastIndexOf("%s");
        return new Value(
                template.formatted(first.sql(), second.sql()), first.sensitive() || (usesSecond && second.sensitive()));
    }

    private static List<Value> qualified(Table table, String qualifier) {
        return table.columns().stream()
                .map(column -> new Value(qualifier + column.sql(), column.sensitive()))
                .toList();
    }

    private static Value clear(String name) {
        return new Value(name, false);
    }

    private static Value marked(String name) {
        return new Value(name, true);
    }

    private List<String> shuffled(List<String> names) {
        List<String> copy = new ArrayList<>(names);
        Collections.shuffle(copy, random);
        return copy;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
