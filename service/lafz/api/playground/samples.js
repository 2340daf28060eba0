// Model-written texts. The first of each language has spelling errors on purpose.

export const LANGUAGES = new Map(Object.entries({
  bn: {
    name: "বাংলা",
    samples: {
      "With typos": "গতকাল আমি হাস্পাতালে গিয়েছিলাম। ডাক্তার খুব ভালো ছিলেন, তাঁকে অনেক ধন্নবাদ। আমার মনে ",
      News: "সিরিজের শেষ ম্যাচে পাঁচ উইকেটে জিতেছে বাংলাদেশ ক্রিকেট ",
      Review: "খাবারটা একদম বাজে ছিল, আর কখনো এই দোকানে ",
    },
  },
  hi: {
    name: "हिन्दी",
    samples: {
      "With typos": "सरकार ने किसानों के लिए नई योजणा की घोसणा की है। यह बहुत अच्छा कदम है और इससे लोगों को ",
      News: "मौसम विभाग ने अगले दो दिनों में भारी ",
      Review: "इस फोन की बैटरी बहुत खराब है और कैमरा भी अच्छा ",
    },
  },
  "ur-Latn": {
    name: "Roman Urdu",
    samples: {
      "With typos": "Ye mobiel bohat acha hai aur camera bhi zabardsat hai. Bohat shukriya, Allah aap ko ",
      News: "Pakistan ne aakhri match mein panch wicket se ",
      Review: "Khana bilkul thanda tha aur service bohat kharab ",
    },
    masked: "main school ja [MASK] hoon",
  },
}));
