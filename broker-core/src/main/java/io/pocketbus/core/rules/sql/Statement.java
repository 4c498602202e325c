package io.pocketbus.core.rules.sql;

/** One {@code SET} or {@code REMOVE} of an action. */
interface Statement {
    void run(Draft draft);

    /** Returns how many values the statement's result can be made of. */
    default int parts() {
        return 0;
    }

    record SetUser(String name, Expression value) implements Statement {
        @Override
        public void run(Draft draft) {
            draft.set(name, value.evaluate(draft));
        }

        @Override
        public int parts() {
            return value.parts();
        }
    }

    record SetSystem(SystemProperty property, Expression value) implements Statement {
        @Override
        public void run(Draft draft) {
            draft.set(property, value.evaluate(draft));
        }

        @Override
        public int parts() {
            return value.parts();
        }
    }

    record Remove(String name) implements Statement {
        @Override
        public void run(Draft draft) {
            draft.remove(name);
        }
    }

    /** Accepted for any name, and always fails (ACT-7). */
    record RemoveSystem(String name) implements Statement {
        @Override
        public void run(Draft draft) {
            throw new EvaluationException("A system property cannot be removed. The system property specified was "
                    + Display.value(name) + ".");
        }
    }
}
