package io.pocketbus.bench.contender;

/** Which orders a subscription takes. */
public sealed interface Filter {
    /** The filter in the syntax that Service Bus and JMS share; empty for none. */
    String sql();

    /** Says independently of any broker whether the order should arrive. */
    boolean matches(long number);

    record All() implements Filter {
        @Override
        public String sql() {
            return "";
        }

        @Override
        public boolean matches(long number) {
            return true;
        }
    }

    record Region(String name) implements Filter {
        @Override
        public String sql() {
            return "region = '" + name + "'";
        }

        @Override
        public boolean matches(long number) {
            return Order.region(number).equals(name);
        }
    }

    record Books(int fromAmount, int toAmount) implements Filter {
        @Override
        public String sql() {
            return "amount >= " + fromAmount + " AND amount < " + toAmount + " AND product LIKE 'book-%'";
        }

        @Override
        public boolean matches(long number) {
            return Order.amount(number) >= fromAmount && Order.amount(number) < toAmount;
        }
    }

    /** The same books, in words that give a broker no range by which to skip the filter. */
    record Opaque(Books books) implements Filter {
        @Override
        public String sql() {
            return "NOT (amount < " + books.fromAmount + " OR amount >= " + books.toAmount
                    + ") AND product LIKE 'book-%'";
        }

        @Override
        public boolean matches(long number) {
            return books.matches(number);
        }
    }
}
