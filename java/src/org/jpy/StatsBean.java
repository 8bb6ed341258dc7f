package org.jpy;

import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.ObjectName;
import javax.management.ReflectionException;
import org.gojpy.Bridge;

/** The bean org.gojpy:type=Bridge. Its attributes are the strategy and the counters. */
final class StatsBean implements DynamicMBean {
  private StatsBean() {}

  static boolean register() {
    try {
      ManagementFactory.getPlatformMBeanServer()
          .registerMBean(new StatsBean(), new ObjectName("org.gojpy:type=Bridge"));
    } catch (JMException e) {
      System.err.println("gojpy: cannot register the JMX bean: " + e);
    }
    return true;
  }

  private static Map<String, Object> values() {
    Map<String, Object> values = new LinkedHashMap<>();
    values.put("strategy", Bridge.strategy());
    values.putAll(Bridge.stats());
    return values;
  }

  @Override
  public Object getAttribute(String name) throws AttributeNotFoundException {
    Object value = values().get(name);
    if (value == null) {
      throw new AttributeNotFoundException(name);
    }
    return value;
  }

  @Override
  public AttributeList getAttributes(String[] names) {
    Map<String, Object> values = values();
    AttributeList found = new AttributeList();
    for (String name : names) {
      if (values.containsKey(name)) {
        found.add(new Attribute(name, values.get(name)));
      }
    }
    return found;
  }

  @Override
  public void setAttribute(Attribute attribute) throws AttributeNotFoundException {
    throw new AttributeNotFoundException(attribute.getName() + " cannot be written");
  }

  @Override
  public AttributeList setAttributes(AttributeList attributes) {
    return new AttributeList();
  }

  @Override
  public Object invoke(String name, Object[] args, String[] signature) throws ReflectionException {
    throw new ReflectionException(new NoSuchMethodException(name));
  }

  @Override
  public MBeanInfo getMBeanInfo() {
    MBeanAttributeInfo[] attributes =
        values().entrySet().stream()
            .map(e -> describe(e.getKey(), e.getValue()))
            .toArray(MBeanAttributeInfo[]::new);
    return new MBeanInfo(
        getClass().getName(), "The counters of the bridge to Python", attributes, null, null, null);
  }

  private static MBeanAttributeInfo describe(String name, Object value) {
    return new MBeanAttributeInfo(name, value.getClass().getName(), name, true, false, false);
  }
}
