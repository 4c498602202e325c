/** An application that knows nothing of the test kit. */
module shop {
    requires io.pocketbus.core;
}
