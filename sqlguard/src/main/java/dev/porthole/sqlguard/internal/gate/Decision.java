package dev.porthole.sqlguard.internal.gate;

import dev.porthole.core.ErrorCode;
import dev.porthole.core.PortholeException;
import dev.porthole.core.env.Policy;
import dev.porthole.core.spi.Workload;
import dev.porthole.sqlguard.internal.guard.CheckedSql;
import dev.porthole.sqlguard.internal.lineage.Column;
import dev.porthole.sqlguard.internal.lineage.Definitions;
import dev.porthole.sqlguard.internal.lineage.Lookups;
import dev.porthole.sqlguard.internal.lineage.NameScan;
import dev.porthole.sqlguard.internal.lineage.RestrictionNotes;
import dev.porthole.sqlguard.internal.lineage.Semantics;
import dev.porthole.sqlguard.internal.lineage.Sources;
import dev.porthole.sqlguard.internal.lineage.Taint;
import dev.porthole.sqlguard.internal.lineage.Trace;
import dev.porthole.sqlguard.internal.parse.NormalizedQuery;
import dev.porthole.sqlguard.internal.parse.ParsedQuery;
import dev.porthole.sqlguard.internal.parse.Untraceable;
import dev.porthole.sqlguard.internal.relation.CatalogFacts;
import dev.porthole.sqlguard.internal.sql.QualifiedName;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides on one statement, from one set of facts. */
final class Decision {
    private final CatalogFacts facts;
    private final Policy policy;
    private final CheckedSql sql;
    private final Sources sources;
    private boolean traced = true;
    private Lookups lookups = new Lookups();

    Decision(CatalogFacts facts, Semantics semantics, CheckedSql sql) {
        this.facts = facts;
        this.policy = facts.call().policy();
        this.sql = sql;
        this.sources = new Sources(facts, semantics);
    }

    /** Whether it holds for any statement with the same shape and the same literals where it read them, for as long as its facts do. */
    boolean isLasting() {
        return traced && facts.isLasting();
    }

    /** The literals that the statement compares masked data with. */
    Lookups lookups() {
        return lookups;
    }

    /** Throws {@code not_allowed}. */
    TracedMasks onQuery(Supplier<NormalizedQuery> normalized) {
        NormalizedQuery query;
        ParsedQuery parsed;
        try {
            query = normalized.get();
            parsed = Definitions.parse(query.shape());
            if (AllowList.applies(facts.call())) {
                new AllowList(facts, sources.semantics()).check(parsed);
            }
        } catch (Untraceable reason) {
            if (AllowList.applies(facts.call())) {
                checkUnparsed(reason);
            }
            return untraced(null, reason).noting(new RestrictionNotes(sources).of(sql.tokens()));
        }
        TracedMasks masks = masks(query, parsed).noting(new RestrictionNotes(sources).of(parsed));
        return Workload.isNamedIn(QueriedTables.of(parsed).toString()) ? masks.noting(List.of(Workload.HINT)) : masks;
    }

    private TracedMasks masks(NormalizedQuery query, ParsedQuery parsed) {
        List<String> tables = QueriedTables.of(parsed);
        if (!policy.masks()) {
            return TracedMasks.unmasked(tables);
        }
        try {
            Trace trace = new Trace(query, sources, null, policy.mask() == Policy.Mask.PII);
            TracedMasks masks = TracedMasks.traced(tables, trace.outputs(), sources);
            lookups = trace.lookups();
            return masks;
        } catch (Untraceable reason) {
            return untraced(tables, reason);
        } catch (StackOverflowError tooDeep) {
            return untraced(tables, new Untraceable("it is nested too deeply"));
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

    private TracedMasks untraced(@Nullable List<String> tables, Untraceable reason) {
        traced = false;
        if (!policy.masks() || !new NameScan(sql.tokens(), sources, null).mayReadSensitive()) {
            return new TracedMasks(
                    tables, List.of(Column.run(Taint.CLEAR)), List.of(), sources.touchedSensitive(), List.of());
        }
        String why = "may read a sensitive column, and cannot be traced: " + reason.getMessage() + ".";
        if (policy.mask() == Policy.Mask.PII) {
            throw PortholeException.masked(
                    null, "This query " + why, "Write it in plainer SQL, or name only columns that are not masked.");
        }
        return TracedMasks.maskedWhole(tables, List.of("All is masked, since the statement " + why), true);
    }

    private void checkUnparsed(Untraceable reason) {
        try {
            new AllowList(facts, sources.semantics())
                    .checkUnparsed(new NameScan(sql.tokens(), sources, null).names(), reason);
        } catch (Untraceable tooMany) {
            throw PortholeException.notAllowed(
                    "The databases that this query reads cannot be proven: " + tooMany.getMessage() + ".",
                    "Split it into smaller queries.");
        }
    }
}
