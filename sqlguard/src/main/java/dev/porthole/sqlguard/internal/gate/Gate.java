package dev.porthole.sqlguard.internal.gate;

import dev.porthole.core.Engine;
import dev.porthole.core.ErrorCode;
import dev.porthole.core.PortholeException;
import dev.porthole.core.env.Endpoint;
import dev.porthole.core.env.Policy;
import dev.porthole.core.names.ObjectName;
import dev.porthole.core.spi.Call;
import dev.porthole.core.spi.catalog.Access;
import dev.porthole.core.spi.catalog.CatalogObject;
import dev.porthole.core.spi.catalog.ColumnMask;
import dev.porthole.core.spi.catalog.Denied;
import dev.porthole.sqlguard.internal.guard.CheckedBatch;
import dev.porthole.sqlguard.internal.guard.CheckedSql;
import dev.porthole.sqlguard.internal.guard.CheckedStatement;
import dev.porthole.sqlguard.internal.jdbc.Errors;
import dev.porthole.sqlguard.internal.jdbc.ResultMasks;
import dev.porthole.sqlguard.internal.jdbc.Session;
import dev.porthole.sqlguard.internal.lineage.Confinement;
import dev.porthole.sqlguard.internal.lineage.Definitions;
import dev.porthole.sqlguard.internal.lineage.LineageParts;
import dev.porthole.sqlguard.internal.lineage.Lookups;
import dev.porthole.sqlguard.internal.lineage.Sources;
import dev.porthole.sqlguard.internal.lineage.Trait;
import dev.porthole.sqlguard.internal.parse.Literals;
import dev.porthole.sqlguard.internal.parse.NormalizedQuery;
import dev.porthole.sqlguard.internal.parse.ParsedQuery;
import dev.porthole.sqlguard.internal.parse.QueryShape;
import dev.porthole.sqlguard.internal.parse.Untraceable;
import dev.porthole.sqlguard.internal.relation.CatalogFacts;
import dev.porthole.sqlguard.internal.relation.LruCache;
import dev.porthole.sqlguard.internal.relation.Relation;
import dev.porthole.sqlguard.internal.relation.Samples;
import dev.porthole.sqlguard.internal.sql.QualifiedName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Holds a statement to the allow-list, and traces its outputs for the masks. */
public final class Gate {
    private final Function<Engine, LineageParts> engines;
    private final LruCache<CatalogFacts.Key, List<Relation>> relations = new LruCache<>(2_000);
    private final Samples samples = new Samples();
    private final LruCache<Question, Remembered> decisions = new LruCache<>(256);

    /** All that a decision depends on, besides the catalog, the samples and a few literals. */
    private record Question(
            String environment,
            QueryShape shape,
            Endpoint endpoint,
            @Nullable String database,
            Policy policy) {
        /** Hashing all the settings for each query would cost more than the rare collision does. */
        @Override
        public int hashCode() {
            return shape.text().hashCode() + shape.names().hashCode();
        }
    }

    /** A decision, and the tests of whether it holds for another statement. */
    private record Remembered(
            TracedMasks masks,
            Lookups lookups,
            Predicate<Literals> sameLiterals,
            BooleanSupplier sameSamples,
            Set<QualifiedName> hinted) {}

    public Gate(Function<Engine, LineageParts> engines) {
        this.engines = engines;
    }

    /** Holds a statement of a script to {@code databases}, by taking each of its names for a table. */
    public static void requireInReach(Sources sources, List<QualifiedName> names) {
        new AllowList(sources.facts(), sources.semantics()).checkUnparsed(names, new Untraceable("it is in a script"));
    }

    /** Clears a batch by the catalog as it is now, or throws {@code not_allowed}. There is nothing to recheck. */
    public AdmittedSql admit(Session session, CheckedBatch sql, List<@Nullable Object> parameters) throws SQLException {
        return decide(session, sql, parameters, true);
    }

    /** As {@link #admit}, but it may rest on remembered facts, to save a round trip. A refusal never does. */
    public AdmittedSql admitFromCache(Session session, CheckedBatch sql, List<@Nullable Object> parameters)
            throws SQLException {
        return decide(session, sql, parameters, false);
    }

    /** How queries treat each column of a table or a view; empty if there is none by this name. */
    public List<ColumnMask> masks(Session session, ObjectName relation) throws SQLException {
        return describe(session, relation, true).masks();
    }

    /** What a query gets of a table or a view, by the catalog as it is now. */
    public Access access(Session session, ObjectName relation) throws SQLException {
        return describe(session, relation, session.call().policy().masks());
    }

    private Access describe(Session session, ObjectName relation, boolean withMasks) throws SQLException {
        LineageParts parts = parts(session.call());
        QualifiedName name = QualifiedName.of(parts.grammar(), relation.schema(), relation.name());
        try {
            return RelationAccess.of(new Sources(facts(session, true), parts.semantics()), name, withMasks);
        } catch (SQLException error) {
            if (session.errors().read(error).kind() != Errors.Kind.LOCKED) {
                throw error;
            }
            // A table can be described while its rows are locked.
            CatalogFacts unsampled = CatalogFacts.withoutSamples(session, parts, relations);
            return RelationAccess.of(new Sources(unsampled, parts.semantics()), name, withMasks);
        }
    }

    /** Where a statement failed for want of a grant on a table, the failure with the narrowest remedy as its hint. */
    public PortholeException withRemedy(
            Session session, CheckedBatch batch, SQLException error, PortholeException failure) {
        Errors.Problem problem = session.errors().read(error);
        boolean denied = failure.code() == ErrorCode.PERMISSION_DENIED && problem.dataFree();
        String table = denied && session.isSound() ? session.errors().deniedTable(problem) : null;
        return table == null
                ? failure
                : batch.statements().stream()
                        .map(CheckedStatement::traced)
                        .filter(CheckedSql::isQuery)
                        .flatMap(sql -> GrantHint.of(facts(session, true), sql, table).stream())
                        .findFirst()
                        .map(failure::withHint)
                        .orElse(failure);
    }

    /** All that {@code deny} hides among the objects of one database. */
    public Denied denied(
            Session session, String database, List<CatalogObject> objects, DeniedObjects.DefinitionSource definitions)
            throws SQLException {
        return new DeniedObjects(session, parts(session.call()), database).among(objects, definitions);
    }

    private LineageParts parts(Call call) {
        return engines.apply(call.engine());
    }

    private CatalogFacts facts(Session session, boolean fresh) {
        return new CatalogFacts(session, parts(session.call()), relations, samples, fresh);
    }

    private AdmittedSql decide(Session session, CheckedBatch batch, List<@Nullable Object> parameters, boolean fresh)
            throws SQLException {
        Call call = session.call();
        PseudonymResolver pseudonyms = call.policy().masks() && PseudonymResolver.areWanted(batch, parameters)
                ? new PseudonymResolver(session, batch, parameters)
                : null;
        List<ResultMasks> masks = new ArrayList<>();
        List<Set<QualifiedName>> hinted = new ArrayList<>();
        Set<String> guesses = new HashSet<>();
        boolean confined = call.environment().isConfined();
        try {
            for (CheckedStatement statement : batch.statements()) {
                CheckedSql sql = statement.traced();
                boolean needsRelations =
                        sql.isQuery() && parts(call).relations().restrictsSilently();
                if (!call.policy().masks() && !AllowList.applies(call) && !needsRelations && !confined) {
                    masks.add(TracedMasks.unmasked(unrestricted(session, sql, fresh)));
                    hinted.add(Set.of());
                    continue;
                }
                List<@Nullable Object> own = batch.parametersOf(sql, parameters);
                NormalizedQuery query = sql.isQuery() ? normalized(sql, own) : null;
                Remembered decided =
                        sql.isQuery() ? decideOnQuery(session, sql, own, query, fresh) : decideOnReport(session, sql);
                // After the allow-list, so that a hidden name and a missing one still get the same answer.
                TracedMasks traced = confined && sql.isQuery()
                        ? decided.masks().rechecking(confine(session, sql, fresh))
                        : decided.masks();
                masks.add(fresh ? traced.withRechecks(List.of()) : traced);
                hinted.add(decided.hinted());
                if (query != null && pseudonyms != null) {
                    pseudonyms.resolve(sql, query.literals(), decided.lookups());
                }
                if (query != null && call.policy().mask() == Policy.Mask.PII) {
                    guesses.addAll(decided.lookups().guesses(query.literals()));
                }
            }
        } catch (CatalogFacts.LookupFailed failure) {
            throw failure.error();
        }
        AdmittedSql admitted = pseudonyms == null
                ? new AdmittedSql(masks, batch, parameters, false)
                : pseudonyms.withRealValues(parts(call), masks);
        call.spendLookups(guesses);
        return hinted.stream().allMatch(Set::isEmpty)
                ? admitted
                : admitted.with(parts(call).relations().withHints(admitted.batch(), hinted));
    }

    /** It goes by the words, of which a shape leaves some out, so only its facts are remembered. Gives their rechecks. */
    private List<ResultMasks.Recheck> confine(Session session, CheckedSql sql, boolean fresh) {
        CatalogFacts facts = facts(session, fresh);
        try {
            Confinement.require(new Sources(facts, parts(session.call()).semantics()), sql.tokens());
        } catch (PortholeException refusal) {
            if (!facts.usedCache()) {
                throw refusal;
            }
            return confine(session, sql, true);
        }
        discardAfterUserFunction(session, facts);
        return facts.rechecks();
    }

    private Remembered decideOnReport(Session session, CheckedSql sql) {
        new AllowList(facts(session, true), parts(session.call()).semantics()).checkReport(sql);
        return withoutMasks(QueriedTables.of(parts(session.call()), sql).orElse(null));
    }

    private static Remembered withoutMasks(@Nullable List<String> tables) {
        return new Remembered(TracedMasks.unmasked(tables), new Lookups(), literals -> true, () -> true, Set.of());
    }

    /** The tables alone. With nothing to hide, the catalog is asked only about the functions that the statement itself calls. */
    private @Nullable List<String> unrestricted(Session session, CheckedSql sql, boolean fresh) {
        if (!sql.isQuery()) {
            return QueriedTables.of(parts(session.call()), sql).orElse(null);
        }
        try {
            QueryShape shape =
                    NormalizedQuery.of(sql.grammar(), sql.tokens(), List.of()).shape();
            if (shape.namesNothing()) {
                return List.of();
            }
            ParsedQuery parsed = Definitions.parse(shape);
            boolean calls =
                    !parsed.functions().isEmpty() || !parsed.tableFunctions().isEmpty();
            if (calls && functionsKeepState(session)) {
                CatalogFacts facts = facts(session, fresh);
                facts.loadFunctions(parsed.functions(), false);
                facts.loadFunctions(parsed.tableFunctions(), true);
                discardAfterUserFunction(session, facts);
            }
            return QueriedTables.of(parsed);
        } catch (Untraceable untraceable) {
            return null;
        }
    }

    private boolean functionsKeepState(Session session) {
        return parts(session.call()).semantics().has(Trait.FUNCTIONS_KEEP_STATE);
    }

    /** Such a decision is never kept, so this is reached each time. */
    private void discardAfterUserFunction(Session session, CatalogFacts facts) {
        if (facts.metUserFunction() && functionsKeepState(session)) {
            session.discardAfterUse();
        }
    }

    private Remembered decideOnQuery(
            Session session,
            CheckedSql sql,
            List<@Nullable Object> parameters,
            @Nullable NormalizedQuery query,
            boolean fresh) {
        if (query != null && query.shape().namesNothing()) {
            return withoutMasks(List.of());
        }
        Call call = session.call();
        Question question = query != null && query.shape().isSmall()
                ? new Question(
                        call.environment().name(), query.shape(), call.endpoint(), call.database(), call.policy())
                : null;
        if (query != null && question != null) {
            Remembered known = fresh ? null : decisions.get(question);
            if (known != null
                    && known.sameSamples().getAsBoolean()
                    && known.sameLiterals().test(query.literals())) {
                return known;
            }
            decisions.set(question, null);
        }
        CatalogFacts facts = facts(session, fresh);
        Decision decision = new Decision(facts, parts(call).semantics(), sql);
        try {
            // With no shape, making one again throws the reason.
            TracedMasks masks = decision.onQuery(
                    () -> query != null ? query : NormalizedQuery.of(sql.grammar(), sql.tokens(), parameters));
            Remembered decided = new Remembered(
                    masks.withRechecks(facts.rechecks()),
                    decision.lookups(),
                    query == null ? literals -> false : query.literals().sameWhereConsulted(),
                    facts.samplesUnchanged(),
                    facts.hinted());
            if (question != null && decision.isLasting()) {
                decisions.set(question, decided);
            }
            discardAfterUserFunction(session, facts);
            return decided;
        } catch (PortholeException refusal) {
            if (!facts.usedCache()) {
                throw refusal;
            }
            return decideOnQuery(session, sql, parameters, query, true);
        }
    }

    /** Null for a query whose syntax is not known. */
    private static @Nullable NormalizedQuery normalized(CheckedSql sql, List<@Nullable Object> parameters) {
        try {
            return NormalizedQuery.of(sql.grammar(), sql.tokens(), parameters);
        } catch (Untraceable untraceable) {
            return null;
        }
    }
}
