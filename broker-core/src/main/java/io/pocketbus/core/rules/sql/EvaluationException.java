package io.pocketbus.core.rules.sql;

/** A valid rule cannot be applied to this message (SQL-28). It can happen on every send, so it has no stack trace. */
final class EvaluationException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String description;

    EvaluationException(String description) {
        super(description, null, false, false);
        this.description = description;
    }

    static EvaluationException operands(String operator, Object left, Object right, String remedy) {
        return new EvaluationException("Operator '" + operator + "' cannot be applied to operands of type '"
                + Values.typeName(left) + "' and '" + Values.typeName(right) + "'" + remedy);
    }

    static EvaluationException overflow() {
        return new EvaluationException("Arithmetic operation resulted in an overflow.");
    }

    String description() {
        return description;
    }
}
