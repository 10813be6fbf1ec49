// The devices that the suite runs on. .ci/devices names the ones that it installs.
export const DEVICES = (process.env.TEST_DEVICES ?? "cpu").split(",");
