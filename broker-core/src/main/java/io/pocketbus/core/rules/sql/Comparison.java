package io.pocketbus.core.rules.sql;

import io.pocketbus.core.rules.sql.Token.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The six comparison operators. Each is the set of relations between two values for which it holds. */
enum Comparison {
    EQUAL("==", Relation.SAME),
    NOT_EQUAL("!=", Relation.BELOW | Relation.ABOVE | Relation.UNORDERED),
    LESS("<", Relation.BELOW),
    LESS_OR_EQUAL("<=", Relation.BELOW | Relation.SAME),
    GREATER(">", Relation.ABOVE),
    GREATER_OR_EQUAL(">=", Relation.ABOVE | Relation.SAME);

    private static final class Relation {
        static final int BELOW = 1;
        static final int SAME = 2;
        static final int ABOVE = 4;

        /** Different, but neither is the smaller: two strings, or a number and null or NaN. */
        static final int UNORDERED = 8;

        private Relation() {}

        static int ofOrder(int order) {
            return ofLongs(order, 0);
        }

        static int ofLongs(long left, long right) {
            return left < right ? BELOW : left > right ? ABOVE : SAME;
        }

        static int ofDoubles(double left, double right) {
            return left < right ? BELOW : left > right ? ABOVE : left == right ? SAME : UNORDERED;
        }

        static int ofEquality(boolean equal) {
            return equal ? SAME : UNORDERED;
        }
    }

    /** The operator as C# writes it, and so as Azure's errors do. */
    private final String symbol;

    private final int holdsFor;

    Comparison(String symbol, int holdsFor) {
        this.symbol = symbol;
        this.holdsFor = holdsFor;
    }

    static @Nullable Comparison of(Kind kind) {
        return switch (kind) {
            case EQUAL -> EQUAL;
            case NOT_EQUAL -> NOT_EQUAL;
            case LESS -> LESS;
            case LESS_OR_EQUAL -> LESS_OR_EQUAL;
            case GREATER -> GREATER;
            case GREATER_OR_EQUAL -> GREATER_OR_EQUAL;
            default -> null;
        };
    }

    Truth apply(Object left, Object right) {
        return left == Values.UNKNOWN || right == Values.UNKNOWN ? Truth.UNKNOWN : holds(relate(left, right));
    }

    private Truth holds(int relation) {
        return Truth.of((holdsFor & relation) != 0);
    }

    private int relate(Object left, Object right) {
        // Most comparisons are of an int or long property with an integer literal, and need no promotion.
        if (right instanceof Long literal && (left instanceof Integer || left instanceof Long)) {
            return Relation.ofLongs(left instanceof Integer small ? small : (Long) left, literal);
        }
        NumberType type = NumberType.common(left, right);
        return type == null ? relateOthers(left, right) : relateNumbers(type, left, right);
    }

    private static int relateNumbers(NumberType type, Object left, Object right) {
        if (type == NumberType.LONG || type == NumberType.INT) {
            return Relation.ofLongs(NumberType.asLong(left), NumberType.asLong(right));
        }
        if (type == NumberType.DOUBLE || type == NumberType.FLOAT) {
            return Relation.ofDoubles(type.asFloating(left), type.asFloating(right));
        }
        return Relation.ofOrder(NumberType.asDecimal(left).compareTo(NumberType.asDecimal(right)));
    }

    private int relateOthers(Object left, Object right) {
        boolean equality = this == EQUAL || this == NOT_EQUAL;
        if (equality && left instanceof String text && right instanceof String other) {
            return Relation.ofEquality(text.equals(other));
        }
        Instant leftTime = Values.instant(left);
        Instant rightTime = Values.instant(right);
        if (leftTime != null && rightTime != null) {
            return Relation.ofOrder(leftTime.compareTo(rightTime));
        }
        if (left instanceof Duration duration && right instanceof Duration other) {
            return Relation.ofOrder(duration.compareTo(other));
        }
        if (equality) {
            return Relation.ofEquality(areEqual(left, right));
        }
        if (Values.liftsNull(left, right)) {
            return Relation.UNORDERED;
        }
        throw mismatch(left, right);
    }

    private boolean areEqual(Object left, Object right) {
        if (left == Values.NULL || right == Values.NULL || left.getClass() == right.getClass()) {
            return left.equals(right);
        }
        if (left instanceof UUID && right instanceof String text) {
            return left.equals(Text.toUuid(text));
        }
        if (left instanceof String text && right instanceof UUID) {
            return right.equals(Text.toUuid(text));
        }
        throw mismatch(left, right);
    }

    private EvaluationException mismatch(Object left, Object right) {
        String remedy = "";
        if (left instanceof String && right instanceof String) {
            remedy = ". Strings have no order: use =, <>, IN or LIKE, or send a number.";
        } else if (Values.instant(left) != null && right instanceof String) {
            remedy = ". A time has no literal: pass it as an @parameter.";
        }
        return EvaluationException.operands(symbol, left, right, remedy);
    }
}
