package dev.porthole.sqlguard.internal.script;

/** What a statement does to the transaction around it. */
public enum Effect {
    UNDOABLE("can be rolled back"),
    /** It changes no data, and is silently ignored inside a transaction. */
    SETTING("has no effect inside a transaction"),
    BEGINS("begins a transaction of the script's own"),
    COMMITS("ends the transaction"),
    ROLLS_BACK("ends the transaction"),
    COMMITS_ITSELF("is committed at once by the engine"),
    /** The engine refuses it inside a transaction. */
    OUTSIDE("cannot run inside a transaction"),
    UNCERTAIN("may commit, or change what a rollback does not restore"),
    LASTING("changes what a rollback does not restore"),
    UNLOGGED("may change a table whose storage engine has no transactions");

    private final String description;

    Effect(String description) {
        this.description = description;
    }

    String description() {
        return description;
    }

    /** Whether it may outlast a rollback, which still undoes the statements around it. */
    boolean survivesRollback() {
        return this == LASTING || this == UNLOGGED;
    }

    boolean preventsUndo() {
        return this != UNDOABLE && this != SETTING;
    }
}
