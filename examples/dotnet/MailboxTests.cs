using Clrig;
using NUnit.Framework;

[TestFixture]
public class MailboxTests {
  ClrigTest clrig;

  [SetUp] public void Begin() { clrig = new ClrigTest(TestContext.CurrentContext.Test.FullName); }
  [TearDown] public void End() { clrig.Dispose(); }

  [Test] public void Waits() { Assert.AreEqual(42, Mailbox.Echo(42, waitForUpload: true)); }
  [Test] public void ForgetsToWait() { Mailbox.Echo(42, waitForUpload: false); }

  [Test] public void TheRaceIsFound() {
    clrig.Expect("read-write-race");
    Mailbox.Echo(42, waitForUpload: false);
  }
}
