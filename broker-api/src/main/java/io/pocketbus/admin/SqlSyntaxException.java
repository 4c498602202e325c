package io.pocketbus.admin;

/** A mistake at a known place in the text of a SQL filter or action. */
public final class SqlSyntaxException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    /** The index of the first character at fault. */
    private final int position;

    /** Creates one for the mistake that starts at this index of the text. */
    public SqlSyntaxException(int position, String message) {
        super(message);
        this.position = position;
    }

    /** Returns the index of the first character at fault, which is the text's length if it ends too early. */
    public int position() {
        return position;
    }
}
