package dev.porthole.sqlguard.internal.lineage;

import dev.porthole.core.ErrorCode;
import dev.porthole.core.PortholeException;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.internal.guard.CheckedSql;
import dev.porthole.sqlguard.internal.lineage.syntax.ParsedQuery;
import dev.porthole.sqlguard.internal.lineage.syntax.QualifiedName;
import dev.porthole.sqlguard.internal.lineage.syntax.Untraceable;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Decides on one statement, from one set of facts. */
final class Decision {
    private final Facts facts;
    private final Policy policy;
    private final CheckedSql sql;
    private final Sources sources;
    private boolean traced = true;

    Decision(Facts facts, CheckedSql sql) {
        this.facts = facts;
        this.policy = facts.call().policy();
        this.sql = sql;
        this.sources = new Sources(facts);
    }

    static List<String> tablesOf(ParsedQuery parsed) {
        return parsed.tables().stream().map(QualifiedName::toString).toList();
    }

    /** Whether it holds for any statement with the same copy, for as long as its recheck does. */
    boolean isLasting() {
        return traced && facts.isLasting();
    }

    /** Throws {@code not_allowed}. */
    Leave onQuery(Supplier<ParsedQuery> parse) {
        boolean wholeValuesOnly = policy.mask() == Policy.Mask.PII;
        ParsedQuery parsed;
        try {
            parsed = parse.get();
            if (AllowList.applies(facts.call())) {
                new AllowList(facts).check(parsed);
            }
        } catch (Untraceable reason) {
            if (AllowList.applies(facts.call())) {
                checkUnparsed(reason);
            }
            return untraced(List.of(), reason, wholeValuesOnly);
        }
        return masks(parsed, wholeValuesOnly);
    }

    private Leave masks(ParsedQuery parsed, boolean wholeValuesOnly) {
        List<String> tables = tablesOf(parsed);
        if (!policy.masks()) {
            return Leave.unmasked(tables);
        }
        try {
            List<Column> outputs = new Trace(parsed, sources, null, wholeValuesOnly).outputs();
            return new Leave(tables, outputs, sources.notes(), sources.touchedSensitive(), Optional.empty());
        } catch (Untraceable reason) {
            return untraced(tables, reason, wholeValuesOnly);
        } catch (StackOverflowError tooDeep) {
            return untraced(tables, new Untraceable("it is nested too deeply"), wholeValuesOnly);
        } catch (PortholeException refusal) {
            // All of an unknown table counts as masked, which is not what someone who mistyped its name needs to hear.
            throw parsed.tables().stream()
                    .filter(table -> facts.relation(table).isEmpty())
                    .findFirst()
                    .map(Decision::missing)
                    .orElse(refusal);
        }
    }

    private static PortholeException missing(QualifiedName table) {
        return new PortholeException(
                ErrorCode.SQL_ERROR,
                "The table '" + table + "' does not exist, or the login cannot see it.",
                "Use explore list_tables or list_views to see what does.",
                new PortholeException.Subject(PortholeException.Subject.Kind.TABLE, table.toString()));
    }

    private Leave untraced(List<String> tables, Untraceable reason, boolean wholeValuesOnly) {
        traced = false;
        if (!policy.masks() || !new Mentions(sql.tokens(), sources, null).mayReadSensitive()) {
            return new Leave(
                    tables, List.of(Column.run(Taint.CLEAR)), List.of(), sources.touchedSensitive(), Optional.empty());
        }
        String why = "may read a sensitive column, and cannot be traced: " + reason.getMessage() + ".";
        if (wholeValuesOnly) {
            throw PortholeException.notAllowed(
                    "This query " + why, "Write it in plainer SQL, or name only columns that are not masked.");
        }
        return Leave.maskedWhole(tables, List.of("All is masked, since the statement " + why), true);
    }

    private void checkUnparsed(Untraceable reason) {
        try {
            new AllowList(facts).checkUnparsed(new Mentions(sql.tokens(), sources, null).names(), reason);
        } catch (Untraceable tooMany) {
            throw PortholeException.notAllowed(
                    "The databases that this query reads cannot be proven: " + tooMany.getMessage() + ".",
                    "Split it into smaller queries.");
        }
    }
}
