package io.pocketbus.internal.json;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.function.Function;

/**
 * A parser that refuses a number which does not fit its field. Jackson's own choice is between cutting 2.9 to 2 and
 * refusing 2.0 as well, which Python writes for a whole float.
 */
final class ExactNumbers extends JsonParserDelegate {
    ExactNumbers(JsonParser parser) {
        super(parser);
    }

    @Override
    public byte getByteValue() throws IOException {
        return exactly("a byte", BigDecimal::byteValueExact);
    }

    @Override
    public short getShortValue() throws IOException {
        return isDecimal() ? exactly("a short", BigDecimal::shortValueExact) : super.getShortValue();
    }

    @Override
    public int getIntValue() throws IOException {
        return isDecimal() ? exactly("an int", BigDecimal::intValueExact) : super.getIntValue();
    }

    @Override
    public int getValueAsInt() throws IOException {
        return isDecimal() ? getIntValue() : super.getValueAsInt();
    }

    @Override
    public long getLongValue() throws IOException {
        return isDecimal() ? exactly("a long", BigDecimal::longValueExact) : super.getLongValue();
    }

    @Override
    public long getValueAsLong() throws IOException {
        return isDecimal() ? getLongValue() : super.getValueAsLong();
    }

    @Override
    public float getFloatValue() throws IOException {
        float value = super.getFloatValue();
        if (Float.isInfinite(value)) {
            throw misfit("a float");
        }
        return value;
    }

    @Override
    public double getDoubleValue() throws IOException {
        double value = super.getDoubleValue();
        if (Double.isInfinite(value)) {
            throw misfit("a double");
        }
        return value;
    }

    private boolean isDecimal() {
        return hasToken(JsonToken.VALUE_NUMBER_FLOAT);
    }

    private <T> T exactly(String type, Function<BigDecimal, T> conversion) throws IOException {
        try {
            return conversion.apply(getDecimalValue());
        } catch (ArithmeticException e) {
            throw misfit(type);
        }
    }

    private JsonParseException misfit(String type) throws IOException {
        return new JsonParseException(this, "The number " + getText() + " does not fit " + type + ".");
    }
}
