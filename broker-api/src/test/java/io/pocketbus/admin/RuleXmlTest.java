package io.pocketbus.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.pocketbus.spi.atom.RuleXml;
import io.pocketbus.spi.atom.XmlElement;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class RuleXmlTest {
    @Test
    void aTimeThatCouldNotBeReadBackInUtcIsRefused() {
        String rule = """
                <RuleDescription xmlns:i='http://www.w3.org/2001/XMLSchema-instance'>
                  <Filter i:type='CorrelationFilter'><Properties><KeyValueOfstringanyType>
                    <Key>due</Key><Value i:type='dateTime'>+999999999-12-31T23:59:59-18:00</Value>
                  </KeyValueOfstringanyType></Properties></Filter>
                </RuleDescription>""";

        assertThatIllegalArgumentException()
                .isThrownBy(() -> RuleXml.readFilter(XmlElement.parse(ByteBuffer.wrap(rule.getBytes(UTF_8)))))
                .withMessageContaining("Value must be a time");
    }
}
